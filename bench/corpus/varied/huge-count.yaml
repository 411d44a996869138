# A rate that is known to five digits.
model:
  kind: formula
  parameters: {rate: {lower: 0}}
  density:
    - rate ~ exponential(1e-12)
    - 2e10 ~ poisson(rate)
reference:
  rate: {mean: 20000000000, sd: 141400}
