# A parabola in years that are not centred.
model:
  kind: formula
  data: raw-years.csv
  parameters: {b: {size: 3}, sigma: {lower: 0}}
  density:
    - b ~ normal(0, 1e5)
    - sigma ~ half_normal(5)
    - y ~ normal(dot([1, year, year^2], b), sigma)
reference:
  b:
    mean: [32390, -32.4, 0.008103]
    sd: [5899, 5.886, 0.001468]
  sigma: {mean: 0.53335, sd: 0.07732}
