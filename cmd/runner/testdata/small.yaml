stages:
  targets:
    cases: [{d: 2, m: 1}, {d: 3, m: 0.5}]
    model:
      kind: normal_mixture
      dimension: d
      components:
        - {weight: 0.5, mean: -m, covariance: 1}
        - {weight: 0.5, mean: m, covariance: 2}
  sample:
    from: targets
    replicates: 12
    iterations: 200
    burn_in: 50
    starts: [0]
    tuning: {covariance: 4, adapt_after: 20}
    samplers: [am, roadrunner]
  metrics: {from: sample, measure: [squared_error, acceptance]}
  summary: {kind: aggregate, from: metrics}
