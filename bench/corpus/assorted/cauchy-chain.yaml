# A normal around a Cauchy.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - a ~ cauchy(0, 2)
    - b ~ normal(a, 0.001)
reference:
  a: {q25: -2, median: 0, q75: 2}
  b: {q25: -2, median: 0, q75: 2}
