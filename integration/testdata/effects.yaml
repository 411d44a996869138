# A fit with gradients, scouts and standardised effects.
stages:
  targets:
    model:
      kind: formula
      parameters: {mu: {}, tau: {lower: 0}, theta: {size: 20}}
      density: ["mu ~ normal(0, 5)", "tau ~ half_normal(5)", "theta ~ normal(mu, tau)", "(1..20) ~ normal(theta, 4)"]
  sample: {from: targets, replicates: 2, iterations: 240, burn_in: 200}
