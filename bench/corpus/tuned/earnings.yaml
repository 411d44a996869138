# A regression in dollars and inches, far from the unit scale.
model:
  kind: formula
  data: earnings.csv
  parameters: {a: {}, b: {}, sigma: {lower: 0}}
  density:
    - a ~ normal(0, 1e6)
    - b ~ normal(0, 1e6)
    - sigma ~ half_cauchy(1e6)
    - y ~ normal(a + b * height, sigma)
reference:
  a: {mean: -56440, sd: 19030}
  b: {mean: 1169.3, sd: 283.5}
  sigma: {mean: 18388, sd: 757.3}
