# Uniform in a small ball of six dimensions, away from 0.
model:
  kind: formula
  parameters: {x: {size: 6, lower: -3, upper: 3}}
  density:
    - sum((x - 1)^2) < 1
reference:
  x: {mean: 1, sd: 0.3536}
