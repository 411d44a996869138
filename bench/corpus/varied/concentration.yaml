# A simplex whose concentration is unknown.
model:
  kind: formula
  parameters: {alpha: {lower: 0}, p: {size: 4, simplex: true}}
  density:
    - alpha ~ exponential(1)
    - p ~ dirichlet(alpha)
    - "[14, 0, 1, 5] ~ multinomial(p)"
reference:
  alpha: {mean: 0.6876, sd: 0.5345}
  p:
    mean: [0.6486, 0.02854, 0.07283, 0.25]
    sd: [0.1032, 0.03786, 0.05499, 0.08916]
