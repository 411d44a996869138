# Four modes at unrelated places, of unlike widths.
model:
  kind: formula
  parameters: {x: {size: 3}}
  density:
    - log_sum_exp([log(0.1) + sum(log_density(x, normal([12, -3, 7], 0.5))), log(0.2) + sum(log_density(x, normal([-6, 9, 1], 1))), log(0.3) + sum(log_density(x, normal([2, 2, -14], 0.7))), log(0.4) + sum(log_density(x, normal([0, -8, 4], 2)))])
reference:
  x:
    mean: [0.6, -1.1, -1.7]
    sd: [4.941, 6.683, 8.33]
