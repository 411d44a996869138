# Five failure rates from a gamma.
model:
  kind: formula
  parameters: {shape: {lower: 0}, rate: {lower: 0}, lambda: {size: 5, lower: 0}}
  density:
    - shape ~ exponential(1)
    - rate ~ gamma(1, 1)
    - lambda ~ gamma(shape, rate)
    - "[0, 2, 9, 3, 20] ~ poisson(lambda * [80, 15, 60, 2, 10])"
reference:
  shape: {mean: 0.4738, sd: 0.2433}
  rate: {mean: 0.7764, sd: 0.5391}
  lambda:
    mean: [0.005856, 0.1567, 0.15587, 1.2837, 1.9038]
    sd: [0.009013, 0.1006, 0.05076, 0.7227, 0.4288]
