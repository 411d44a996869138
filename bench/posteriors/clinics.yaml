# Overdispersed proportions at 400 clinics, with 5 covariates: 407 parameters.
stages:
  targets:
    model:
      kind: formula
      data: clinics.csv
      parameters: {a: {}, b: {size: 5}, tau: {lower: 0}, z: {size: 400}}
      density:
        - a ~ normal(0, 3)
        - b ~ normal(0, 1)
        - tau ~ normal(0, 1)
        - z ~ std_normal()
        - y ~ binomial_logit(n, a + dot(columns(x1, x5), b) + tau * z)
  sample: {from: targets}
  metrics: {from: sample, measure: [estimate, sd, ess_bulk, ess_tail, rhat]}
  summary: {kind: aggregate, from: metrics}
