# Two variables without a mean.
model:
  kind: formula
  parameters: {x: {size: 2, lower: 0}}
  density:
    - x ~ inv_gamma([0.7, 1], [1, 500])
reference:
  x:
    q25: [1.04, 361]
    median: [2.454, 721]
    q75: [7.706, 1738]
