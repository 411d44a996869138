# Two half-Cauchy scales with no data.
model:
  kind: formula
  parameters: {s: {size: 2, lower: 0}}
  density:
    - s ~ half_cauchy([1, 25])
reference:
  s:
    q25: [0.414, 10.36]
    median: [1, 25]
    q75: [2.414, 60.36]
