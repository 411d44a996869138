# Three lognormals over many decades.
model:
  kind: formula
  parameters: {x: {size: 3, lower: 0}}
  density:
    - x ~ lognormal([0, 10, -10], [1, 1.5, 2])
reference:
  x:
    q25: [0.509, 8010, 0.0000118]
    median: [1, 22030, 0.0000454]
    q75: [1.963, 60580, 0.0001749]
