name: leaderboard
description: Every sampler at equal budgets, ranked per evaluation and per CPU second, on the ten targets and on harder ones.
stages:
  # The table's targets, to be run from their mean.
  ten: &ten
    kind: targets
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
      components:
        - {weight: 0.5, mean: -m, covariance: 1}
        - {weight: 0.5, mean: m, covariance: s}
  # The same, to be run from 3 in every coordinate.
  off_centre: *ten

  # The table's tuning, at the table's length.
  tuned: &tuned
    kind: sample
    from: ten
    replicates: 200
    evaluations: 1000
    burn_in: 100
    starts: [0]
    tuning:
      covariance: "d == 2 ? 50 : 10"
      region_covariances: [0.1, s / 10]
      region_means: ["pad([-2])", "pad([2])"]
      plane: {normal: "pad([-1])", offset: 0}
    samplers:
      <<: &all {adaptive_mixture: {}, am: {}, dram: {}, hmc: {}, mala: {}, nuts: {}, ram: {}, rapt: {}, raptor: {}, roadrunner: {}, rwm: {}, tempering: {}}
      # 2.38²/d times the true variance of a coordinate.
      rwm_tuned: {kind: rwm, covariance: 2.38^2 / d * ((1 + s) / 2 + m^2)}
  tuned_off_centre: {<<: *tuned, from: off_centre, starts: [3]}

  # Two modes of unequal weight, away from the origin, that lean in opposite ways.
  tilted:
    kind: targets
    grid: {start: [0, 3]}
    model:
      kind: normal_mixture
      dimension: 2
      components:
        - {weight: 0.3, mean: [2, 1], covariance: [[1, 0.9], [0.9, 1]]}
        - {weight: 0.7, mean: [7, 5], covariance: [[2, -1.6], [-1.6, 2]]}
  # Two modes with a deep valley between them.
  apart:
    kind: targets
    grid: {start: [0, 3]}
    model:
      kind: normal_mixture
      dimension: 10
      components:
        - {weight: 0.2, mean: -2, covariance: 0.5}
        - {weight: 0.8, mean: 2, covariance: 1}
  banana:
    kind: targets
    grid: {start: [0, 3]}
    model: {kind: banana, dimension: 4, b: 0.03}
  funnel:
    kind: targets
    grid: {start: [0, 3]}
    model: {kind: funnel, dimension: 5, scale: 1.5}
  heavy_tails:
    kind: targets
    grid: {start: [0, 3]}
    model: {kind: student_t, dimension: 10, df: 5}

  # No tuning: each sampler has the automatic warm-up, whose evaluations count.
  untuned:
    kind: sample
    from: [tilted, apart, banana, funnel, heavy_tails]
    replicates: 40
    evaluations: 20000
    starts: [start]
    # Here the warm-up tunes rwm, so rwm_tuned is the same.
    samplers: {<<: *all, rwm_tuned: {kind: rwm}}

  # An aggregate of squared errors and evaluations is shown with a ranking.
  ten_metrics: {kind: metrics, from: [tuned, tuned_off_centre], measure: &measures [squared_error, evaluations], variables: [x1]}
  hard_metrics: {kind: metrics, from: untuned, measure: *measures, variables: [x1]}
  ten_targets: {kind: aggregate, from: ten_metrics}
  hard_targets: {kind: aggregate, from: hard_metrics}
  summary: {kind: aggregate, from: [ten_metrics, hard_metrics]}
