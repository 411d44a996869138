# Three rows crossed with four columns.
model:
  kind: formula
  data: crossed-effects.csv
  parameters: {mu: {}, a: {size: 3}, b: {size: 4}, s_a: {lower: 0}, s_b: {lower: 0}, sigma: {lower: 0}}
  density:
    - mu ~ normal(0, 10)
    - "[s_a, s_b, sigma] ~ half_normal(2)"
    - a ~ normal(0, s_a)
    - b ~ normal(0, s_b)
    - y ~ normal(mu + a[row] + b[col], sigma)
reference:
  mu: {mean: 2.059, sd: 0.8421}
  a:
    mean: [0.2932, -0.6446, 0.3849]
    sd: [0.7547, 0.7573, 0.7554]
  b:
    mean: [-0.2762, 0.136, 0.4059, -0.2529]
    sd: [0.4408, 0.4345, 0.4516, 0.4394]
  s_a: {mean: 1.0721, sd: 0.7096}
  s_b: {mean: 0.6302, sd: 0.4765}
  sigma: {mean: 0.5884, sd: 0.1094}
