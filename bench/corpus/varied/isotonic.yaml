# Three means that must rise, where the data fall.
model:
  kind: formula
  parameters: {mu: {size: 3, ordered: true}}
  density:
    - "[3, 2, 0] ~ normal(mu, 0.3)"
reference:
  mu:
    mean: [1.6076, 1.6705, 1.7219]
    sd: [0.1787, 0.1752, 0.1776]
