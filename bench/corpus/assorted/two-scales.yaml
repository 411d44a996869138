# A positive variable with modes six decades apart.
model:
  kind: formula
  parameters: {x: {lower: 0}}
  density:
    - x ~ mixture([0.55, 0.45], lognormal(-7, 0.2), lognormal(7, 0.2))
reference:
  x: {mean: 503.5, sd: 576.9}
