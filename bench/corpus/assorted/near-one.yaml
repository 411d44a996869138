# A reliability within a millionth of 1.
model:
  kind: formula
  parameters: {p: {lower: 0, upper: 1}}
  density:
    - 9999995 ~ binomial(1e7, p)
reference:
  p: {mean: 0.9999994, sd: 0.0000002449}
