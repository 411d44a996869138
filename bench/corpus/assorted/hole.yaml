# A normal with its middle cut out.
model:
  kind: formula
  parameters: {x: {size: 2}}
  density:
    - x ~ normal([0.3, 0], 1)
    - sum(x^2) > 9
reference:
  x:
    mean: [1.48, 0]
    sd: [1.989, 2.221]
