# Crossed effects of 5 treatments and 8 scenarios, centred.
model:
  kind: formula
  data: pilots.csv
  parameters: {mu: {}, a: {size: 5}, b: {size: 8}, sigma_a: {lower: 0}, sigma_b: {lower: 0}, sigma: {lower: 0}}
  density:
    - mu ~ normal(0, 10)
    - sigma_a ~ half_normal(1)
    - sigma_b ~ half_normal(1)
    - sigma ~ half_normal(1)
    - a ~ normal(mu, sigma_a)
    - b ~ normal(0, sigma_b)
    - y ~ normal(a[treatment] + b[scenario], sigma)
reference:
  mu: {mean: 0.4348, sd: 0.2543}
  a:
    mean: [0.4515, 0.4303, 0.432, 0.4055, 0.4546]
    sd: [0.2542, 0.2538, 0.2538, 0.255, 0.2543]
  b:
    mean: [0.0549, -0.7258, -0.1639, -0.2188, 1.259, 0.1838, -0.192, -0.1949]
    sd: [0.2628, 0.263, 0.2628, 0.2628, 0.2634, 0.2628, 0.2628, 0.2628]
  sigma_a: {mean: 0.06258, sd: 0.06683}
  sigma_b: {mean: 0.6732, sd: 0.2078}
  sigma: {mean: 0.20161, sd: 0.02717}
