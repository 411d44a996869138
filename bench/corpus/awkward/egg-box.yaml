# Thirteen modes and parts of modes on a slope.
model:
  kind: formula
  parameters: {x: {size: 2, lower: 0, upper: 4 * pi}}
  density:
    - 12 * cos(x[1]) * cos(x[2]) + 0.1 * x[1]
reference:
  x:
    mean: [7.663, 6.283]
    sd: [3.624, 3.772]
