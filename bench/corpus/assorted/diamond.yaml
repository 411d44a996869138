# Uniform in the unit ball of the 1-norm, in five dimensions.
model:
  kind: formula
  parameters: {x: {size: 5}}
  density:
    - sum(abs(x)) < 1
reference:
  x: {mean: 0, sd: 0.2182}
