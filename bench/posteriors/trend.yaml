# Counts whose log rate is a random walk of 200 steps: 202 parameters.
stages:
  targets:
    model:
      kind: formula
      data: trend.csv
      parameters: {a: {}, sigma: {lower: 0}, z: {size: 200}}
      density:
        - a ~ normal(0, 3)
        - sigma ~ normal(0, 0.5)
        - z ~ std_normal()
        - y ~ poisson_log(a + recurrence(sigma * z, 1))
  sample: {from: targets}
  metrics: {from: sample, measure: [estimate, sd, ess_bulk, ess_tail, rhat]}
  summary: {kind: aggregate, from: metrics}
