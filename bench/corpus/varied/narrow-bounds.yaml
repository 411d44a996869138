# Bounds a hundredth apart, at a million.
model:
  kind: formula
  parameters: {x: {lower: 1000000, upper: 1000000.01}, y: {}}
  density:
    - y ~ normal(100 * (x - 1000000), 0.1)
reference:
  x: {mean: 1000000.005, sd: 0.002887}
  y: {mean: 0.5, sd: 0.3055}
