# A vague but proper prior and no events: half of the mass lies below the least double.
model:
  kind: formula
  parameters: {rate: {lower: 0}}
  let: {y: [0, 0, 0, 0, 0]}
  density:
    - rate ~ gamma(0.001, 0.001)
    - y ~ poisson(rate)
  derived: {above: rate > 0.01}
reference:
  rate: {mean: 0.0002, sd: 0.006323}
  above: {mean: 0.00247, sd: 0.04959}
