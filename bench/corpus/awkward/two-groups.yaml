# A centred hierarchy of two groups.
model:
  kind: formula
  parameters: {mu: {}, tau: {lower: 0}, theta: {size: 2}}
  density:
    - mu ~ normal(0, 10)
    - tau ~ half_normal(5)
    - theta ~ normal(mu, tau)
    - "[1, 3] ~ normal(theta, 2)"
reference:
  mu: {mean: 1.857, sd: 2.679}
  tau: {mean: 2.763, sd: 2.345}
  theta:
    mean: [1.465, 2.461]
    sd: [1.749, 1.75]
