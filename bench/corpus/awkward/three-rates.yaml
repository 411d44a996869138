# Three proportions from a beta, one of them with no events.
model:
  kind: formula
  parameters: {a: {lower: 0}, b: {lower: 0}, p: {size: 3, lower: 0, upper: 1}}
  density:
    - "[a, b] ~ gamma(2, 0.2)"
    - p ~ beta(a, b)
    - "[0, 4, 19] ~ binomial(20, p)"
reference:
  a: {mean: 1.456, sd: 1.029}
  b: {mean: 2.38, sd: 1.652}
  p:
    mean: [0.05836, 0.2277, 0.86275]
    sd: [0.05703, 0.08749, 0.08384]
