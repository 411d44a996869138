# Five independent choices of two, which make 32 modes.
model:
  kind: formula
  parameters: {x: {size: 5}}
  density:
    - x ~ mixture([0.3, 0.7], normal(-4, 0.4), normal(4, 0.4))
reference:
  x: {mean: 1.6, sd: 3.688}
