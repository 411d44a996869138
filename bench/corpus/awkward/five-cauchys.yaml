# Five independent Cauchy variables.
model:
  kind: formula
  parameters: {x: {size: 5}}
  density:
    - x ~ cauchy([0, 5, -5, 100, 0], [1, 0.1, 10, 1, 1000])
reference:
  x:
    q25: [-1, 4.9, -15, 99, -1000]
    median: [0, 5, -5, 100, 0]
    q75: [1, 5.1, 5, 101, 1000]
