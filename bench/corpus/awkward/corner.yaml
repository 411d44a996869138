# Mass pressed against a slanted wall.
model:
  kind: formula
  parameters: {x: {size: 2, lower: 0}}
  density:
    - x[1] + x[2] < 1
    - 30 * x[1] + 28 * x[2]
reference:
  x:
    mean: [0.6306, 0.3365]
    sd: [0.2568, 0.2556]
