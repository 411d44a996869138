# Four vague terms whose sum is known to six digits.
model:
  kind: formula
  parameters: {x: {size: 4}}
  density:
    - x ~ normal(0, 100)
    - 100 ~ normal(sum(x), 1e-4)
reference:
  x: {mean: 25, sd: 86.6}
