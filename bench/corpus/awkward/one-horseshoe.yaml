# A centred horseshoe for one mean.
model:
  kind: formula
  parameters: {b: {}, scale: {lower: 0}}
  density:
    - scale ~ half_cauchy(0.3)
    - b ~ normal(0, scale)
    - 3 ~ normal(b, 1)
reference:
  b: {mean: 1.706, sd: 1.256}
  scale: {q25: 0.59, median: 1.39, q75: 2.58}
