# Five groups that are measured sharply, written non-centred.
model:
  kind: formula
  parameters: {mu: {}, tau: {lower: 0}, z: {size: 5}}
  density:
    - mu ~ normal(0, 10)
    - tau ~ half_normal(5)
    - z ~ normal(0, 1)
    - "[1.2, -0.7, 3.1, 0.4, 2.2] ~ normal(mu + tau * z, 0.02)"
  derived: {theta: mu + tau * z}
reference:
  mu: {mean: 1.227, sd: 1.035}
  tau: {mean: 2.109, sd: 1.027}
  theta:
    mean: [1.2, -0.69972, 3.09973, 0.40012, 2.19986]
    sd: [0.02, 0.02, 0.02, 0.02, 0.02]
