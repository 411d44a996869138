name: robustness
description: Two chains recover from an initial plane that cuts through both modes.
stages:
  # The three targets of the report's figures 1 to 3.
  unequal:
    kind: targets
    model:
      kind: normal_mixture
      dimension: 2
      components:
        - {weight: 0.3, mean: -2, covariance: 1}
        - {weight: 0.7, mean: 2, covariance: 1.5}
  tilted:
    kind: targets
    model:
      kind: normal_mixture
      dimension: 2
      components:
        - {weight: 0.5, mean: -2, covariance: [[0.2, -0.1], [-0.1, 0.2]]}
        - {weight: 0.5, mean: 2, covariance: [[0.3, 0.2], [0.2, 0.3]]}
  needles:
    kind: targets
    model:
      kind: normal_mixture
      dimension: 2
      components:
        - {weight: 0.5, mean: -2, covariance: [10, 0.025]}
        - {weight: 0.5, mean: 2, covariance: [0.025, 10]}

  # The initial plane, x1 = x2, passes through both modes; one chain starts on each side of it.
  short: &two_chains
    kind: sample
    from: [unequal, tilted]
    replicates: 1000
    iterations: 1000
    burn_in: 0
    starts: [[-2, 2], [2, -2]]
    tuning:
      covariance: 25
      region_covariances: [0.1, 0.1]
      plane: {normal: [1, -1], offset: 0}
    samplers:
      roadrunner: {adapt_after: 100}
      rapt: {adapt_after: 100}
    keep: {draws: true, adaptation: true, replicates: 2} # For `runner report`.
  # The needles take the same settings, with five times the steps.
  long:
    <<: *two_chains
    from: needles
    iterations: 5000
    samplers:
      roadrunner: {adapt_after: 500}
      rapt: {adapt_after: 500}

  metrics:
    from: [short, long]
    measure: [squared_error, concordance, proportion_index, acceptance]
  summary: {kind: aggregate, from: metrics, baseline: rapt}
