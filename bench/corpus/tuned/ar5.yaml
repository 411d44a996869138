# An autoregression of order 5.
model:
  kind: formula
  data: ar5.csv
  parameters: {a: {}, b: {size: 5}, sigma: {lower: 0}}
  density:
    - a ~ normal(0, 10)
    - b ~ normal(0, 10)
    - sigma ~ half_cauchy(2.5)
    - y[6:] ~ normal((a + dot([lag(y), lag(y, 2), lag(y, 3), lag(y, 4), lag(y, 5)], b))[6:], sigma)
reference:
  a: {mean: 0.00576, sd: 0.01021}
  b:
    mean: [0.73594, 0.34598, 0.14061, 0.02461, -0.33346]
    sd: [0.06972, 0.08819, 0.09188, 0.08895, 0.07057]
  sigma: {mean: 0.138834, sd: 0.007203}
