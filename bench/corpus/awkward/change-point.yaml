# A density that is a staircase in the time of a change.
model:
  kind: formula
  data: change-point.csv
  parameters: {at: {lower: 0, upper: 60}, rate: {size: 2, lower: 0}}
  density:
    - rate ~ gamma(1, 0.2)
    - "y ~ poisson(t < at ? rate[1] : rate[2])"
reference:
  at: {mean: 23.022, sd: 1.553}
  rate:
    mean: [4.7537, 2.0481]
    sd: [0.4806, 0.2357]
