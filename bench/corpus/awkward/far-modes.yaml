# Two modes in the plane, 85 units apart.
model:
  kind: formula
  parameters: {x: {size: 2}}
  density:
    - log_mix(0.3, sum(log_density(x, normal(-30, [0.5, 2]))), sum(log_density(x, normal(30, [3, 1]))))
reference:
  x:
    mean: [12, 12]
    sd: [27.61, 27.53]
