# Ten variables with correlations of 0.999999.
model:
  kind: formula
  parameters: {x: {size: 10}}
  density:
    - x[1] ~ normal(20, 10)
    - diff(x) ~ normal(0, 0.01)
reference:
  x: {mean: 20, sd: 10}
