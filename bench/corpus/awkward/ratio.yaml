# The ratio of two means, of which the lower may be 0.
model:
  kind: formula
  parameters: {a: {}, r: {}}
  density:
    - a ~ normal(0, 10)
    - r ~ cauchy(0, 5)
    - 1.5 ~ normal(a, 1)
    - 6 ~ normal(a * r, 1)
reference:
  a: {mean: 1.5153, sd: 0.8933}
  r: {q25: 2.587, median: 3.672, q75: 5.505}
