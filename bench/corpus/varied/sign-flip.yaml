# A mode in twelve dimensions, and its mirror image with a tenth of the mass.
model:
  kind: formula
  parameters: {x: {size: 12}}
  density:
    - log_mix(0.1, sum(log_density(x, normal(-2, 0.2))), sum(log_density(x, normal(2, 0.2))))
reference:
  x: {mean: 1.6, sd: 1.217}
