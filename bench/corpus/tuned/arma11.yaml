# ARMA(1, 1). The errors explode where theta leaves (-1, 1).
model:
  kind: formula
  data: arma11.csv
  parameters: {mu: {}, phi: {}, theta: {}, sigma: {lower: 0}}
  density:
    - mu ~ normal(0, 10)
    - phi ~ normal(0, 2)
    - theta ~ normal(0, 2)
    - sigma ~ half_cauchy(2.5)
    - recurrence(y - mu - phi * lag(y, 1, mu), -theta) ~ normal(0, sigma)
reference:
  mu: {mean: 0.00119, sd: 0.01266}
  phi: {mean: 0.87093, sd: 0.03904}
  theta: {mean: 0.1257, sd: 0.07614}
  sigma: {mean: 0.159745, sd: 0.008114}
