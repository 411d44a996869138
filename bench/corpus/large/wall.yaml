# A normal in 25 dimensions, cut in half by the support of a line.
model:
  kind: formula
  parameters: {a: {size: 2}, x: {size: 23}}
  density:
    - a ~ normal(0, 1)
    - a[1] + a[2] ~ uniform(0, 100)
    - x ~ normal(0, 1)
reference:
  a: {mean: 0.5642, sd: 0.8256}
  x: {mean: 0, sd: 1}
