name: partitions
description: Whether a covariance-weighted plane, or a third region, improves on two regions split midway.
stages:
  # Two modes, one of them s times as wide in variance: the true boundary is not midway.
  two_modes:
    kind: targets
    cases: [{d: 2, s: 9}, {d: 5, s: 4}]
    model:
      kind: normal_mixture
      dimension: d
      components:
        - {weight: 0.5, mean: -1.5, covariance: 1 / s}
        - {weight: 0.5, mean: 1.5, covariance: 1}
  # Three modes, each of its own shape.
  three_modes:
    kind: targets
    cases: [{d: 2}]
    model:
      kind: normal_mixture
      dimension: d
      components:
        - {weight: 1, mean: [-4, 0], covariance: [0.1, 2]}
        - {weight: 1, mean: [0, 3], covariance: [2, 0.1]}
        - {weight: 1, mean: [4, -1], covariance: 1}

  sample:
    from: [two_modes, three_modes]
    replicates: 2000
    iterations: 1000
    burn_in: 100
    starts: [-2, 0, 2]
    # Left out, the regions' means are spread along x1, with the planes between them.
    tuning: {adapt_after: 100, covariance: 4}
    samplers:
      roadrunner: {}
      weighted: {kind: roadrunner, weighted_plane: true}
      roadrunner_k3: {kind: roadrunner, regions: 3}
      rapt: {}
      rapt_k3: {kind: rapt, regions: 3}
      raptor: {}
      raptor_k3: {kind: raptor, regions: 3}

  metrics:
    from: sample
    measure: [squared_error, concordance]
    variables: [x1]

  # The samplers share their random numbers, so a difference from a baseline is paired by replicate.
  against_rapt: {kind: aggregate, from: metrics, baseline: rapt}
  against_raptor: {kind: aggregate, from: metrics, baseline: raptor}
  summary: {kind: aggregate, from: metrics, baseline: roadrunner}
