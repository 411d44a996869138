# A density that is constant between whole numbers.
model:
  kind: formula
  parameters: {x: {lower: 0}}
  density:
    - floor(x) * log(12) - lgamma(floor(x) + 1)
reference:
  x: {mean: 12.5, sd: 3.476}
