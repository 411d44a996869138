# The upper end of a uniform, whose mass lies against a wall.
model:
  kind: formula
  parameters: {top: {lower: 0}}
  density:
    - -log(top)
    - "[310, 870, 455, 120, 990, 640, 700, 85, 530, 260] ~ uniform(0, top)"
reference:
  top: {mean: 1100, sd: 123}
