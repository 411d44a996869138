# A thin ring on a slope.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - 5 ~ normal(sqrt(a^2 + b^2), 0.1)
    - 0.2 * a
reference:
  a: {mean: 2.235, sd: 2.978}
  b: {mean: 0, sd: 3.343}
