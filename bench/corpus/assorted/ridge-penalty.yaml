# Four coefficients that share an unknown scale.
model:
  kind: formula
  data: ridge-penalty.csv
  parameters: {b: {size: 4}, tau: {lower: 0}, sigma: {lower: 0}}
  density:
    - "[tau, sigma] ~ half_normal(2)"
    - b ~ normal(0, tau)
    - y ~ normal(dot(columns(x1, x4), b), sigma)
reference:
  b:
    mean: [0.2839, -0.0296, -0.046, -0.1001]
    sd: [0.2958, 0.1977, 0.247, 0.2513]
  tau: {mean: 0.3639, sd: 0.3328}
  sigma: {mean: 1.2045, sd: 0.2565}
