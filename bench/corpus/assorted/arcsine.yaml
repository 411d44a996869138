# A density that is infinite at both bounds.
model:
  kind: formula
  parameters: {p: {size: 3, lower: 0, upper: 1}}
  density:
    - p ~ beta([0.5, 0.2, 0.1], [0.5, 0.3, 0.6])
reference:
  p:
    mean: [0.5, 0.4, 0.1429]
    sd: [0.3536, 0.4, 0.2684]
