# The four minima of Himmelblau's function.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - -(a^2 + b - 11)^2 - (a + b^2 - 7)^2
reference:
  a: {mean: 0.842, sd: 3.157}
  b: {mean: 0.303, sd: 2.452}
