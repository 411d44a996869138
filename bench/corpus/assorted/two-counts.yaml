# Two Poisson rates around an unknown mean.
model:
  kind: formula
  parameters: {m: {lower: 0}, rate: {size: 2, lower: 0}}
  density:
    - m ~ gamma(2, 0.1)
    - rate ~ exponential(1 / m)
    - "[0, 37] ~ poisson(rate)"
reference:
  m: {mean: 21.5, sd: 11.01}
  rate:
    mean: [0.9449, 35.905]
    sd: [0.9456, 5.913]
