# Slopes that vary between three groups.
model:
  kind: formula
  data: three-slopes.csv
  parameters: {b: {}, u: {size: 3}, tau: {lower: 0}, sigma: {lower: 0}}
  density:
    - b ~ normal(0, 1)
    - tau ~ half_normal(0.1)
    - sigma ~ half_normal(10)
    - u ~ normal(0, tau)
    - y ~ normal((b + u[g]) * x, sigma)
reference:
  b: {mean: 0.2008, sd: 0.01378}
  u:
    mean: [-0.00366, 0.0017, 0.00208]
    sd: [0.01392, 0.01385, 0.0139]
  tau: {mean: 0.01349, sd: 0.01942}
  sigma: {mean: 3.6749, sd: 0.5243}
