# A regression with an interaction of uncentred predictors.
model:
  kind: formula
  data: interaction.csv
  parameters: {a: {}, b: {size: 3}, sigma: {lower: 0}}
  density:
    - a ~ normal(0, 1000)
    - b ~ normal(0, 1000)
    - sigma ~ half_cauchy(1000)
    - y ~ normal(a + dot([school, iq, school * iq], b), sigma)
reference:
  a: {mean: -23.62, sd: 13.99}
  b:
    mean: [57.32, 1.0577, -0.5168]
    sd: [15.75, 0.1384, 0.1556]
  sigma: {mean: 17.5297, sd: 0.7244}
