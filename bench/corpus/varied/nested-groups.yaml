# Two sites with three plots each.
model:
  kind: formula
  data: nested-groups.csv
  parameters: {mu: {}, a: {size: 2}, b: {size: 6}, s_a: {lower: 0}, s_b: {lower: 0}}
  density:
    - mu ~ normal(0, 5)
    - "[s_a, s_b] ~ half_normal(1)"
    - a ~ normal(0, s_a)
    - b ~ normal(0, s_b)
    - y ~ normal(mu + a[site] + b[plot], 0.5)
reference:
  mu: {mean: 1.2948, sd: 0.653}
  a:
    mean: [-0.0886, 0.1186]
    sd: [0.5909, 0.5947]
  b:
    mean: [0.5307, 0.3812, -1.2005, 0.223, 0.0595, 0.0462]
    sd: [0.4905, 0.4892, 0.507, 0.49, 0.4889, 0.4889]
  s_a: {mean: 0.5946, sd: 0.4946}
  s_b: {mean: 0.8236, sd: 0.3159}
