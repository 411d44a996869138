# Three laboratories that disagree by many of their errors.
model:
  kind: formula
  parameters: {mu: {}, tau: {lower: 0}, theta: {size: 3}}
  density:
    - mu ~ normal(0, 1000)
    - tau ~ half_normal(30)
    - theta ~ normal(mu, tau)
    - "[512, 540, 498] ~ normal(theta, 1)"
reference:
  mu: {mean: 516.51, sd: 17.38}
  tau: {mean: 27.49, sd: 12.25}
  theta:
    mean: [512.0101, 539.949, 498.0408]
    sd: [0.9993, 1, 0.9999]
