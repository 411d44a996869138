# One of 25 parameters has two distant modes.
model:
  kind: formula
  parameters: {a: {}, x: {size: 24}}
  density:
    - a ~ mixture([0.3, 0.7], normal(-8, 1), normal(8, 1))
    - x ~ normal(0, 1)
reference:
  a: {mean: 3.2, sd: 7.4}
  x: {mean: 0, sd: 1}
