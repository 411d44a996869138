# A Student t of 2 degrees of freedom in ten dimensions.
model:
  kind: formula
  parameters: {x: {size: 10}}
  density:
    - -6 * log1p(sum(x^2) / 2)
reference:
  x: {q25: -0.816, median: 0, q75: 0.816}
