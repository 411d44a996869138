# A spike and a slab among enough parameters for gradients, which never lead into the spike.
model:
  kind: formula
  parameters: {b: {}, z: {size: 24}}
  density:
    - z ~ normal(0, 1)
    - b ~ mixture([0.5, 0.5], normal(0, 0.001), normal(0, 2))
    - 2.5 ~ normal(b, 1)
reference:
  b: {mean: 1.69, sd: 1.095}
