# A centred hierarchy of a single group.
model:
  kind: formula
  parameters: {mu: {}, tau: {lower: 0}, theta: {}}
  density:
    - mu ~ normal(0, 3)
    - tau ~ half_normal(2)
    - theta ~ normal(mu, tau)
    - 4 ~ normal(theta, 0.5)
reference:
  mu: {mean: 3.011, sd: 1.688}
  tau: {mean: 1.614, sd: 1.19}
  theta: {mean: 3.9164, sd: 0.4952}
