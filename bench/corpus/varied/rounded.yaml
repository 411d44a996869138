# A mean that rounded readings confine to a short interval far from 0.
model:
  kind: formula
  parameters: {mu: {}}
  density:
    - mu ~ normal(250, 30)
    - "[271.6, 272.3, 271.9, 272.4] ~ uniform(mu - 0.5, mu + 0.5)"
reference:
  mu: {mean: 271.99992, sd: 0.05773}
