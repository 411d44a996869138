# Two means that may swap, under unequal weights.
model:
  kind: formula
  data: label-switching.csv
  parameters: {mu: {size: 2}}
  density:
    - mu ~ normal(0, 10)
    - y ~ mixture([0.45, 0.55], normal(mu, 1))
reference:
  mu:
    mean: [-0.86, 2.882]
    sd: [4.545, 4.545]
