# An exponential that starts at an unknown time.
model:
  kind: formula
  parameters: {start: {}, rate: {lower: 0}}
  density:
    - rate ~ gamma(2, 1)
    - start ~ normal(100, 50)
    - "[131.2, 130.4, 133.9, 130.9, 132.1, 130.6, 135, 131.5] - start ~ exponential(rate)"
reference:
  start: {mean: 130.1899, sd: 0.2384}
  rate: {mean: 0.6714, sd: 0.2239}
