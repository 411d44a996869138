name: table
description: Road Runner against RAPTOR and RAPT on ten mixtures of two normals.
seed: 1 # Every random stream derives from the seed.

# A stage's kind defaults to its name, and `from` names its inputs.
stages:
  # One target for each row of `cases`. Any number below may be an expression in d, m and s.
  targets:
    cases:
      - {d: 2, m: 1, s: 1}
      - {d: 2, m: 1, s: 4}
      - {d: 2, m: 0, s: 1}
      - {d: 2, m: 0, s: 4}
      - {d: 2, m: 2, s: 1}
      - {d: 5, m: 0.5, s: 1}
      - {d: 5, m: 0.5, s: 4}
      - {d: 5, m: 0, s: 1}
      - {d: 5, m: 0, s: 4}
      - {d: 5, m: 1, s: 1}
    model:
      kind: normal_mixture
      dimension: d
      # A number fills every coordinate of a mean, and is a multiple of I as a covariance.
      components:
        - {weight: 0.5, mean: -m, covariance: 1}
        - {weight: 0.5, mean: m, covariance: s}

  # Every sampler runs on every target, on common random numbers.
  sample:
    from: targets
    replicates: 1000
    iterations: 1000
    burn_in: 100
    starts: [0] # One entry for each chain.
    # `tuning` goes to every sampler that has the setting; a sampler's own entry wins.
    tuning:
      adapt_after: 100
      covariance: "d == 2 ? 50 : 10" # Quote an expression that holds a colon, a comma or [ ].
      region_covariances: [0.1, s / 10]
      region_means: ["pad([-2])", "pad([2])"] # pad fills up with zeros.
      plane: {normal: "pad([-1])", offset: 0}
    samplers:
      roadrunner: {}
      roadrunner2: {kind: roadrunner, reassign: true}
      raptor: {}
      rapt: {}

  # One value for each replicate, metric and variable.
  metrics:
    from: sample
    measure: [squared_error, variance_error, concordance, acceptance]
    variables: [x1]

  # Means over the replicates with their Monte Carlo errors, and paired differences from the baseline.
  summary:
    kind: aggregate
    from: metrics
    baseline: rapt

  # Our means beside those of a CSV file, whose path is relative to this file.
  published:
    kind: compare
    from: summary
    against: table-published.csv
