# Most of the mass lies closer to the upper bound than a double can hold.
model:
  kind: formula
  parameters: {p: {lower: 0, upper: 1}}
  density:
    - p ~ beta(0.01, 0.01)
    - 10 ~ binomial(10, p)
  derived: {miss: 1 - p}
reference:
  p: {mean: 0.999002, sd: 0.009512}
  miss: {mean: 0.000998, sd: 0.009512}
