# Two rates of decay that may swap.
model:
  kind: formula
  data: two-decays.csv
  parameters: {k: {size: 2, lower: 0}}
  density:
    - k ~ lognormal(0, 1)
    - y ~ normal(exp(-k[1] * t) + exp(-k[2] * t), 0.02)
reference:
  k:
    mean: [2.138, 2.138]
    sd: [1.838, 1.838]
