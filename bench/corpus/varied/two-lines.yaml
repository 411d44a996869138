# A robust regression through points that lie on two lines.
model:
  kind: formula
  data: two-lines.csv
  parameters: {a: {}, b: {}}
  density:
    - "[a, b] ~ normal(0, 5)"
    - y ~ cauchy(a + b * x, 0.3)
reference:
  a: {mean: -0.0146, sd: 0.1421}
  b: {mean: 0.572, sd: 1.438}
