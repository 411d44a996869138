# A thin ridge along a sine.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - a ~ normal(0, 2)
    - b ~ normal(sin(2 * a), 0.05)
reference:
  a: {mean: -0, sd: 2}
  b: {mean: 0, sd: 0.7089}
