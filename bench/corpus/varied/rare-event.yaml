# Three events in a billion trials.
model:
  kind: formula
  parameters: {p: {lower: 0, upper: 1}}
  density:
    - 3 ~ binomial(1e9, p)
reference:
  p: {mean: 0.000000004, sd: 0.000000002}
