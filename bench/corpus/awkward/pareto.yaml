# A Pareto tail with no variance.
model:
  kind: formula
  parameters: {x: {lower: 3}}
  density:
    - -2.2 * log(x)
reference:
  x: {q25: 3.813, median: 5.345, q75: 9.524}
