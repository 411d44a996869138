# Two modes in six dimensions, neither the mirror image of the other.
model:
  kind: formula
  parameters: {x: {size: 6}}
  density:
    - log_mix(0.35, sum(log_density(x, normal([4, 0, -2, 5, 1, 3], 0.6))), sum(log_density(x, normal([-1, 3, 2, 0, -4, 6], 1))))
reference:
  x:
    mean: [0.75, 1.95, 0.6, 1.75, -2.25, 4.95]
    sd: [2.542, 1.68, 2.101, 2.542, 2.542, 1.68]
