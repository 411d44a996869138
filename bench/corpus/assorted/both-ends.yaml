# Both ends of a uniform.
model:
  kind: formula
  parameters: {low: {}, high: {}}
  density:
    - -2 * log(abs(high - low))
    - "[14.2, 17.9, 15.1, 19.4, 16.6, 18.3, 14.9, 17.2] ~ uniform(low, high)"
reference:
  low: {mean: 13.4571, sd: 0.8578}
  high: {mean: 20.1429, sd: 0.8578}
