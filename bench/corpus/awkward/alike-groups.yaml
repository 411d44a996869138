# Four groups that do not differ, under a wide prior of their spread.
model:
  kind: formula
  parameters: {mu: {}, tau: {lower: 0}, theta: {size: 4}}
  density:
    - mu ~ normal(0, 100)
    - tau ~ half_normal(100)
    - theta ~ normal(mu, tau)
    - "[50.1, 49.8, 50, 50.2] ~ normal(theta, 1)"
reference:
  theta:
    mean: [50.049, 49.9479, 50.0153, 50.0827]
    sd: [0.7094, 0.7123, 0.7091, 0.711]
  tau: {q25: 0.2619, median: 0.5856, q75: 1.1499}
