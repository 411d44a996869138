# A mixture of two normals with ordered means.
model:
  kind: formula
  data: two-normals.csv
  parameters: {w: {lower: 0, upper: 1}, mu: {size: 2, ordered: true}, s: {size: 2, lower: 0}}
  density:
    - w ~ beta(5, 5)
    - mu ~ normal(0, 2)
    - s ~ half_normal(2)
    - y ~ mixture(w, normal(mu[1], s[1]), normal(mu[2], s[2]))
reference:
  w: {mean: 0.59696, sd: 0.02784}
  mu:
    mean: [-2.74868, 2.90388]
    sd: [0.07413, 0.08882]
  s:
    mean: [0.99015, 0.96843]
    sd: [0.05386, 0.06438]
