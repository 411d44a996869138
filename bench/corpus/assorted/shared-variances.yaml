# Three variances from an inverse gamma of unknown scale.
model:
  kind: formula
  parameters: {scale: {lower: 0}, v: {size: 3, lower: 0}}
  density:
    - scale ~ gamma(2, 0.5)
    - v ~ inv_gamma(5, scale)
    - "[0.3, -1.1, 2.5] ~ normal(0, sqrt(v))"
reference:
  scale: {mean: 6.237, sd: 2.858}
  v:
    mean: [1.396, 1.52, 2.08]
    sd: [1.037, 1.086, 1.325]
