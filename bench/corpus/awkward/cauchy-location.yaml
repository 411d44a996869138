# Cauchy errors give a mode at each cluster of the data.
model:
  kind: formula
  parameters: {mu: {}}
  density:
    - "[-8, -7.5, 6, 7] ~ cauchy(mu, 0.2)"
reference:
  mu: {mean: -4.009, sd: 6.234}
