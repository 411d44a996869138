# Small, but with every kind of column and table: cases of two dimensions,
# a text value, several chains, checkpoints, draws, adaptation and nulls.
name: everything
stages:
  targets:
    cases:
      - {d: 2, label: "naïve, \"quoted\""}
      - {d: 3, label: plain}
    model:
      kind: normal_mixture
      dimension: d
      components:
        - {weight: 0.3, mean: -1, covariance: 1}
        - {weight: 0.7, mean: 1, covariance: 2}
  sample:
    from: targets
    replicates: 11
    iterations: 200
    burn_in: 50
    starts: [-1, 1]
    checkpoints: 3
    tuning:
      adapt_after: 40
      covariance: 4
      region_covariances: [1, 1]
      region_means: ["pad([-2])", "pad([2])"]
      plane: {normal: "pad([-1])", offset: 0}
    samplers: [rwm, am, roadrunner, raptor]
    keep: {draws: true, adaptation: true, replicates: 2}
  metrics:
    from: sample
    measure: [estimate, sd, squared_error, acceptance, jump_distance, proportion_index, rhat, ess_bulk, ess_tail]
  summary: {kind: aggregate, from: metrics, baseline: rwm}
