# A line over seconds since 1970.
model:
  kind: formula
  data: timestamps.csv
  parameters: {a: {}, b: {}}
  density:
    - y ~ normal(a + b * t, 0.5)
reference:
  a: {mean: -45500, sd: 9156}
  b: {mean: 0.000026765, sd: 0.000005386}
