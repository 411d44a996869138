# Two curved modes.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - 2 ~ normal(sqrt(a^2 + b^2), 0.1)
    - a ~ mixture([0.25, 0.75], normal(-2, 0.3), normal(2, 0.3))
reference:
  a: {mean: 0.931, sd: 1.623}
  b: {mean: 0, sd: 0.7619}
