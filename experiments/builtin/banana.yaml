name: banana
description: Regional samplers on a curved target with one mode, whose two arms need different proposals.
stages:
  # The target of the report's figure 4.
  targets:
    model: {kind: banana, dimension: 2, b: 0.03}

  sample:
    from: targets
    replicates: 1000
    iterations: 10000
    burn_in: 0
    starts: [[-2, 2], [2, -2]] # One chain on each side of the initial plane.
    tuning:
      adapt_after: 1000
      covariance: 25
      region_covariances: [0.1, 0.1]
      plane: {normal: [1, -1], offset: 0}
    samplers: [roadrunner, rapt, am]
    keep: {draws: true, adaptation: true, replicates: 1} # For `runner report`.

  metrics:
    from: sample
    measure: [squared_error, variance_error, acceptance]
  summary: {kind: aggregate, from: metrics, baseline: am}
