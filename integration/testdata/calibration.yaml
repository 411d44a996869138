# The default fit on a centred hierarchy with a bounded scale, and a derived variable that takes two values.
stages:
  targets:
    model:
      kind: formula
      parameters: {mu: {}, tau: {lower: 0.1}, theta: {size: 3}}
      density:
        - mu ~ normal(0, 1)
        - tau ~ normal(0, 1)
        - theta ~ normal(mu, tau)
        - y ~ student_t(4, theta, 0.5)
      derived: {positive: mu > 0, misfit: sum((y - theta)^2)}
      simulate: [y]
      rows: 3
      truth: prior
  sample: {from: targets, replicates: 100}
  metrics: {from: sample, measure: [rank, bias]}
  summary: {kind: aggregate, from: metrics}
