# Regular sampling cannot tell a frequency from its aliases.
model:
  kind: formula
  data: aliasing.csv
  parameters: {f: {lower: 0, upper: 3}}
  density:
    - f ~ exponential(1)
    - y ~ normal(cos(2 * pi * f * t), 0.3)
reference:
  f: {mean: 0.794, sd: 0.7376}
