name: asymptotic
description: How the error of four long chains falls, in 5, 10 and 50 dimensions.
stages:
  # The targets of the report's figures 5 to 7.
  targets:
    cases:
      - {d: 5, far: 3, s: 1, t0: 100}
      - {d: 10, far: 3, s: 2, t0: 500}
      - {d: 50, far: 1, s: 1, t0: 5000}
    model:
      kind: normal_mixture
      dimension: d
      components:
        - {weight: 0.6, mean: -1, covariance: 1}
        - {weight: 0.4, mean: far, covariance: s}

  sample:
    from: targets
    replicates: 8
    iterations: 100000
    burn_in: 0
    starts: [-2, -1, 1, 2] # Four chains, which share their adaptation.
    checkpoints: 40 # Measure at this many iterations, evenly spaced on a log axis.
    tuning:
      adapt_after: t0
      covariance: 10
      region_covariances: [1, 1]
      plane: {normal: "pad([-1, 1])", offset: 0}
    samplers: [roadrunner, rapt]
    keep: {draws: true, replicates: 1, thin: 50}

  metrics: {from: sample, measure: [squared_error], variables: [x1]}
  summary: {kind: aggregate, from: metrics, baseline: rapt}
