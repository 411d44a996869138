# Only a product is measured, under proper priors.
model:
  kind: formula
  parameters: {a: {lower: 0}, b: {lower: 0}}
  density:
    - "[a, b] ~ gamma(3, 1)"
    - 6 ~ normal(a * b, 0.02)
reference:
  a: {mean: 2.689, sd: 1.208}
  b: {mean: 2.689, sd: 1.208}
