# Two nearly collinear effects under Laplace priors.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - "[a, b] ~ laplace(0, 1)"
    - 6 ~ normal(a + b, 0.05)
reference:
  a: {mean: 2.999, sd: 2.087}
  b: {mean: 2.999, sd: 2.087}
