# A trend in years near 4000, so that the intercept and the slope are almost collinear.
model:
  kind: formula
  data: warming.csv
  parameters: {a: {}, b: {}, sigma: {lower: 0}}
  density:
    - a ~ normal(0, 100)
    - b ~ normal(0, 100)
    - sigma ~ half_cauchy(100)
    - y ~ normal(a + b * year, sigma)
reference:
  a: {mean: -50.96, sd: 32.65}
  b: {mean: 0.015062, sd: 0.008199}
  sigma: {mean: 1.2187, sd: 0.1142}
