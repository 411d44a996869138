# A far mode with 2% of the mass, which makes most of the sd.
model:
  kind: formula
  parameters: {x: {size: 3}}
  density:
    - log_mix(0.02, sum(log_density(x, normal(25, 1))), sum(log_density(x, normal(0, 1))))
reference:
  x: {mean: 0.5, sd: 3.64}
