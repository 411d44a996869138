# A hidden Markov model with two states.
model:
  kind: formula
  data: hidden-markov.csv
  parameters: {p: {lower: 0, upper: 1}, q: {lower: 0, upper: 1}, mu: {size: 2, ordered: true}}
  density:
    - mu[1] ~ normal(3, 1)
    - mu[2] ~ normal(10, 1)
    - y ~ hmm([[1 - p, p], [q, 1 - q]], normal(mu[1], 1), normal(mu[2], 1))
reference:
  p: {mean: 0.24204, sd: 0.0757}
  q: {mean: 0.11925, sd: 0.03738}
  mu:
    mean: [3.1405, 8.9598]
    sd: [0.1796, 0.1187]
