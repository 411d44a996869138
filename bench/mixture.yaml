# Road Runner on the table's targets, with the settings that table.cpp has built in.
name: mixture
stages:
  targets:
    cases:
      - {d: 2, m: 0.5, s: 4}
    model:
      kind: normal_mixture
      dimension: d
      components:
        - {weight: 0.5, mean: -m, covariance: 1}
        - {weight: 0.5, mean: m, covariance: s}
  sample:
    from: targets
    replicates: 1000
    iterations: 1000
    burn_in: 100
    starts: ["pad([0])"]
    tuning:
      covariance: "d == 2 ? 50 : 10"
      region_covariances: [0.1, s / 10]
      region_means: ["pad([-2])", "pad([2])"]
      plane: {normal: "pad([-1])", offset: 0}
    samplers: [roadrunner]
  metrics:
    from: sample
    measure: [squared_error, variance_error, acceptance]
    variables: [x1]
  summary:
    kind: aggregate
    from: metrics
