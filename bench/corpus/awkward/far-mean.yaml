# A mean a billion of its sds from 0, with a flat prior.
model:
  kind: formula
  parameters: {mu: {}}
  density:
    - 1e7 ~ normal(mu, 0.01)
reference:
  mu: {mean: 10000000, sd: 0.01}
