# A normal on the black squares of a board.
model:
  kind: formula
  parameters: {a: {}, b: {}}
  density:
    - "[a, b] ~ normal([0.5, 0], 1.5)"
    - (floor(a) + floor(b)) % 2 == 0
reference:
  a: {mean: 0.5, sd: 1.5}
  b: {mean: 0, sd: 1.5}
