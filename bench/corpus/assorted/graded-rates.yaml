# Six rates, each a hundred times the last.
model:
  kind: formula
  parameters: {rate: {size: 6, lower: 0}}
  density:
    - "[3, 410, 39000, 4.1e6, 3.9e8, 4e10] ~ poisson(rate)"
reference:
  rate:
    mean: [4, 411, 39001, 4100001, 390000000, 40000000000]
    sd: [2, 20.27, 197.5, 2025, 19750, 200000]
