# The place of a lighthouse from five flashes.
model:
  kind: formula
  parameters: {along: {}, out: {lower: 0}}
  density:
    - along ~ normal(0, 20)
    - out ~ exponential(0.2)
    - "[-3.1, 4.2, 5, 6.3, 41] ~ cauchy(along, out)"
reference:
  along: {mean: 4.468, sd: 2.845}
  out: {mean: 4.347, sd: 3.056}
