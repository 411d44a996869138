# A logistic regression on separated data, with a Cauchy prior.
model:
  kind: formula
  parameters: {b: {}}
  density:
    - b ~ cauchy(0, 2.5)
    - "[0, 0, 0, 1, 1, 1] ~ bernoulli_logit(b * [-2, -1, -0.5, 0.3, 1, 2])"
reference:
  b: {q25: 3.036, median: 5.868, q75: 12.914}
