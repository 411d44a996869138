# Two observations under Jeffreys' prior, which make the mean a Cauchy.
model:
  kind: formula
  parameters: {mu: {}, sigma: {lower: 0}}
  density:
    - -log(sigma)
    - "[3, 5] ~ normal(mu, sigma)"
reference:
  mu: {q25: 3, median: 4, q75: 5}
  sigma: {q25: 1.229, median: 2.097, q75: 4.438}
