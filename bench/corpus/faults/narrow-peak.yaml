# A needle on a plain. The plain has 7e-9 of the mass and most of the variance, so quartiles are judged.
model:
  kind: formula
  parameters: {x: {lower: 0, upper: 1000}}
  density:
    - 30 * exp(-((x - 613.2) / 0.03)^2 / 2)
expect: right_or_loud
reference:
  x: {q25: 613.19625, median: 613.2, q75: 613.20375}
