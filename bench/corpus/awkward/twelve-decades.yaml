# Means and sds from a millionth to a million.
model:
  kind: formula
  parameters: {x: {size: 5}}
  density:
    - x ~ normal([3e-6, -2e-3, 1, 4e3, -5e6], [1e-6, 1e-3, 1, 1e3, 1e6])
reference:
  x:
    mean: [0.000003, -0.002, 1, 4000, -5000000]
    sd: [0.000001, 0.001, 1, 1000, 1000000]
