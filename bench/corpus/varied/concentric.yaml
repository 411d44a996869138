# A narrow normal inside one that is fifty times as wide.
model:
  kind: formula
  parameters: {x: {size: 4}}
  density:
    - log_mix(0.6, sum(log_density(x, normal(0, 0.1))), sum(log_density(x, normal(0, 5))))
reference:
  x: {mean: 0, sd: 3.163}
