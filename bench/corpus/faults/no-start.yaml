# A constraint that hardly any dispersed point meets.
model:
  kind: formula
  parameters:
    x: {size: 10, lower: 0}
  density: [sum(x) < 1]
reference:
  x: {mean: 0.09091, sd: 0.08299}
