# Uniform in half of a thin spherical shell.
model:
  kind: formula
  parameters: {x: {size: 3, lower: -3, upper: 3}}
  density:
    - sum(x^2) > 3.6 and sum(x^2) < 4
    - x[3] > 0
reference:
  x:
    mean: [0, 0, 0.9748]
    sd: [1.126, 1.126, 0.5631]
