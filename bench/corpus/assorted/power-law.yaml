# A power law with a tiny factor.
model:
  kind: formula
  data: power-law.csv
  parameters: {c: {lower: 0}, e: {}}
  density:
    - c ~ lognormal(0, 20)
    - e ~ normal(0, 5)
    - y ~ lognormal(log(c) + e * log(x), 0.2)
reference:
  c: {mean: 0.0000000010347, sd: 0.0000000002695}
  e: {mean: 2.4957, sd: 0.02422}
