# A spike and a slab, 2,000 times as wide.
model:
  kind: formula
  parameters:
    b: {}
  density: ['b ~ mixture([0.5, 0.5], normal(0, 0.001), normal(0, 2))', '2.5 ~ normal(b, 1)']
reference:
  b: {mean: 1.69, sd: 1.095}
