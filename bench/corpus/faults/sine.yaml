# An unknown period: one narrow mode among many.
model:
  kind: formula
  data: sine.csv
  parameters:
    period: {lower: 1, upper: 50}
    a: {}
    b: {}
  density: ['a ~ normal(0, 1)', 'b ~ normal(0, 1)', 'y ~ normal(a * cos(2 * pi * t / period) + b * sin(2 * pi * t / period), 0.5)']
reference:
  period: {mean: 3.702224, sd: 0.008479}
  a: {mean: 0.8943, sd: 0.1634}
  b: {mean: 0.4859, sd: 0.2341}
