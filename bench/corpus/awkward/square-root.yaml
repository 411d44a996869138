# The data give only the square, and the prior leans to one side.
model:
  kind: formula
  parameters: {x: {}}
  density:
    - x ~ normal(0.5, 2)
    - 9 ~ normal(x^2, 0.1)
reference:
  x: {mean: 1.075, sd: 2.801}
