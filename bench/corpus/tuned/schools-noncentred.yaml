# Eight normal means with a common prior, non-centred.
model:
  kind: formula
  data: schools.csv
  parameters: {mu: {}, tau: {lower: 0}, z: {size: 8}}
  derived: {theta: mu + tau * z}
  density:
    - mu ~ normal(0, 5)
    - tau ~ half_cauchy(5)
    - z ~ normal(0, 1)
    - y ~ normal(theta, se)
reference:
  mu: {mean: 2.121, sd: 3.496}
  tau: {mean: 3.23, sd: 2.877}
  theta:
    mean: [1.979, 2.381, 1.797, 2.933, 2.923, 2.4, 1.657, 2.203]
    sd: [4.884, 4.939, 5.081, 5.232, 4.56, 4.612, 5.157, 5.121]
  z:
    mean: [-0.0308, 0.0487, -0.0642, 0.152, 0.167, 0.0545, -0.0902, 0.014]
    sd: [0.9621, 0.9666, 0.9733, 0.9838, 0.9434, 0.9462, 0.9769, 0.9772]
