# A Weibull whose shape is 0.3.
model:
  kind: formula
  parameters: {x: {lower: 0}}
  density:
    - x ~ weibull(0.3, 10)
reference:
  x: {q25: 0.16, median: 2.95, q75: 29.71}
