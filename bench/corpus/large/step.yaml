# The density of one of 25 parameters jumps ninefold at 0.
model:
  kind: formula
  parameters: {a: {}, x: {size: 24}}
  density:
    - a ~ normal(0, 1)
    - "a > 0 ? log(9) : 0"
    - x ~ normal(0, 1)
reference:
  a: {mean: 0.6383, sd: 0.7698}
  x: {mean: 0, sd: 1}
