# Eight normal means with a common prior, centred: a funnel.
model:
  kind: formula
  data: schools.csv
  parameters: {mu: {}, tau: {lower: 0}, theta: {size: 8}}
  density:
    - mu ~ normal(0, 5)
    - tau ~ half_cauchy(5)
    - theta ~ normal(mu, tau)
    - y ~ normal(theta, se)
reference:
  mu: {mean: 2.121, sd: 3.496}
  tau: {mean: 3.23, sd: 2.877}
  theta:
    mean: [1.979, 2.381, 1.797, 2.933, 2.923, 2.4, 1.657, 2.203]
    sd: [4.884, 4.939, 5.081, 5.232, 4.56, 4.612, 5.157, 5.121]
