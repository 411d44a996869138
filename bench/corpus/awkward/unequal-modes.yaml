# Two modes of equal mass in eight dimensions, one five times as wide as the other.
model:
  kind: formula
  parameters: {x: {size: 8}}
  density:
    - log_mix(0.5, sum(log_density(x, normal(-3, 0.3))), sum(log_density(x, normal(3, 1.5))))
reference:
  x: {mean: 0, sd: 3.189}
