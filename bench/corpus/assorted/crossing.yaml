# Two thin ridges that cross.
model:
  kind: formula
  parameters: {x: {size: 2}}
  density:
    - log_mix(0.3, sum(log_density(x, normal(0, [8, 0.1]))), sum(log_density(x, normal(0, [0.1, 3]))))
reference:
  x:
    mean: [0, 0]
    sd: [4.383, 2.511]
