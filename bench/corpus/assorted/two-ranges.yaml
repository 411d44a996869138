# Distances from two beacons leave two places.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - "[a, b] ~ normal([20, 5], 40)"
    - 50 ~ normal(sqrt(a^2 + b^2), 0.5)
    - 40 ~ normal(sqrt((a - 60)^2 + (b - 10)^2), 0.5)
reference:
  a: {mean: 37.114, sd: 5.4}
  b: {mean: 7.3, sd: 32.25}
