# Six groups under the inverse gamma prior with both arguments 0.001.
model:
  kind: formula
  parameters: {mu: {}, v: {lower: 0}, theta: {size: 6}}
  density:
    - mu ~ normal(0, 10)
    - v ~ inv_gamma(0.001, 0.001)
    - theta ~ normal(mu, sqrt(v))
    - "[0.5, -1.4, 2.2, 0.1, 1.6, -0.6] ~ normal(theta, 1)"
reference:
  mu: {mean: 0.3988, sd: 0.5501}
  theta:
    mean: [0.4247, -0.058, 0.8566, 0.3231, 0.7042, 0.1453]
    sd: [0.6155, 0.7807, 0.7807, 0.6201, 0.6935, 0.6705]
  v: {q25: 0.0186, median: 0.1686, q75: 0.8332}
