# A constant of 1.6e-19 with a flat prior.
model:
  kind: formula
  parameters: {q: {lower: 0}}
  density:
    - "[1.61e-19, 1.58e-19, 1.62e-19] ~ normal(q, 2e-21)"
reference:
  q: {mean: 0.000000000000000000160333, sd: 0.000000000000000000001155}
