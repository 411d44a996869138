# Three roots, whose masses follow the slopes there.
model:
  kind: formula
  parameters: {x: {}}
  density:
    - x ~ normal(0, 3)
    - 1 ~ normal(x^3 - 3 * x, 0.02)
reference:
  x: {mean: -0.371, sd: 1.095}
