# GARCH(1, 1), with flat priors and mass against the wall of stationarity.
model:
  kind: formula
  data: garch11.csv
  parameters: {mu: {}, a0: {lower: 0}, a1: {lower: 0, upper: 1}, b1: {lower: 0, upper: 1}}
  density:
    - a1 + b1 < 1
    - y ~ normal(mu, sqrt(recurrence(lag(a0 + a1 * (y - mu)^2, 1, 0.25), b1)))
reference:
  mu: {mean: 5.2981, sd: 0.1477}
  a0: {mean: 2.4376, sd: 0.6244}
  a1: {mean: 0.6242, sd: 0.1107}
  b1: {mean: 0.21016, sd: 0.08495}
