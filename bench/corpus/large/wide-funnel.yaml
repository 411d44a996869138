# Neal's funnel in 300 dimensions.
model:
  kind: formula
  parameters: {v: {}, x: {size: 299}}
  density:
    - v ~ normal(0, 3)
    - x ~ normal(0, exp(v / 2))
reference:
  v: {mean: 0, sd: 3}
  x: {q25: -0.574, median: 0, q75: 0.574}
