# A thin wedge.
model:
  kind: formula
  parameters: {x: {lower: 0}, y: {}}
  density:
    - x ~ exponential(0.1)
    - abs(y) < 0.01 * x
reference:
  x: {mean: 20, sd: 14.14}
  y: {mean: 0, sd: 0.1414}
