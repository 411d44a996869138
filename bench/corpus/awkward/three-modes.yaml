# Three modes far apart, of unlike widths.
model:
  kind: formula
  parameters: {x: {}}
  density:
    - x ~ mixture([0.2, 0.5, 0.3], normal([-40, 0, 25], [0.5, 1, 0.2]))
reference:
  x: {mean: -0.5, sd: 22.53}
