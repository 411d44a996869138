# Two flat boxes with nothing between them.
model:
  kind: formula
  parameters: {x: {lower: -50, upper: 50}, y: {lower: 0, upper: 1}}
  density:
    - (x > -42 and x < -40) or (x > 10 and x < 16)
reference:
  x: {mean: -0.5, sd: 23.43}
  y: {mean: 0.5, sd: 0.2887}
