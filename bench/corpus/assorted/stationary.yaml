# An autoregression that is pressed against the edge of stationarity.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - "[a, b] ~ normal([1.4, -0.3], 0.05)"
    - a + b < 1 and b - a < 1 and abs(b) < 1
reference:
  a: {mean: 1.33403, sd: 0.03803}
  b: {mean: -0.36597, sd: 0.03803}
