# Twenty teeth under a normal.
model:
  kind: formula
  parameters: {x: {}}
  density:
    - x ~ normal(3, 4)
    - 40 * cos(2 * pi * x)
reference:
  x: {mean: 3, sd: 4}
