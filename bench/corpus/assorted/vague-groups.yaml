# Seven groups with data that say little.
model:
  kind: formula
  parameters: {mu: {}, tau: {lower: 0}, theta: {size: 7}}
  density:
    - mu ~ normal(0, 1)
    - tau ~ half_normal(1)
    - theta ~ normal(mu, tau)
    - "[5, -12, 3, 20, -7, 1, 9] ~ normal(theta, 15)"
reference:
  mu: {mean: 0.0816, sd: 0.9849}
  tau: {mean: 0.7912, sd: 0.5978}
  theta:
    mean: [0.103, 0.029, 0.094, 0.167, 0.051, 0.086, 0.12]
    sd: [1.39, 1.392, 1.39, 1.395, 1.391, 1.39, 1.391]
