# A random walk of five steps, of unknown size.
model:
  kind: formula
  parameters: {level: {size: 6}, tau: {lower: 0}}
  density:
    - level[1] ~ normal(0, 10)
    - tau ~ half_normal(1)
    - diff(level) ~ normal(0, tau)
    - "[2.1, 2.4, 1.9, 2.2, 2.6, 2.3] ~ normal(level, 0.3)"
reference:
  level:
    mean: [2.1943, 2.2389, 2.1711, 2.2443, 2.341, 2.3085]
    sd: [0.2027, 0.1814, 0.1906, 0.1757, 0.1958, 0.2025]
  tau: {mean: 0.2139, sd: 0.1993}
