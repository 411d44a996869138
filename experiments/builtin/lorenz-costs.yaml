name: lorenz-costs
description: How the pointwise cost of the Lorenz-96 closure fails as its window grows, and how far the choice of statistics moves the posterior.
stages:
  nature:
    kind: simulate
    model: {kind: lorenz96}
    replicates: 400
    duration: 10

  # Each cost on the first so many time units of the same observed window.
  pointwise:
    kind: targets
    from: nature
    grid: &lengths {window: [0.25, 0.5, 1, 2, 4, 8, 10]}
    model: {kind: lorenz96_closure, cost: pointwise, window: window}
  statistics:
    kind: targets
    from: nature
    grid: *lengths
    model: {kind: lorenz96_closure, cost: statistics, window: window}
  by_window:
    <<: &chain
      kind: sample
      iterations: 20000
      burn_in: 4000
      starts: [[2.5, 0.5]]
      samplers:
        am: {adapt_after: 1000, covariance: 0.1}
      keep: {draws: true, thin: 4}
    from: [pointwise, statistics]

  # Subsets of the statistics. Observing the mean of all windows leaves the choice as the only difference.
  all_six:
    kind: targets
    from: nature
    model: &climate {kind: lorenz96_closure, observed: mean}
  mean_variance:
    kind: targets
    from: nature
    model: {<<: *climate, statistics: [mean, variance]}
  one_site:
    kind: targets
    from: nature
    model: {<<: *climate, statistics: [mean, variance, autocovariance]}
  no_lags:
    kind: targets
    from: nature
    model: {<<: *climate, statistics: [mean, variance, covariance]}
  no_mean:
    kind: targets
    from: nature
    model: {<<: *climate, statistics: [variance, autocovariance, covariance, cross_left, cross_right]}
  neighbours:
    kind: targets
    from: nature
    model: {<<: *climate, statistics: [covariance, cross_left, cross_right]}
  by_statistics:
    <<: *chain
    from: [all_six, mean_variance, one_site, no_lags, no_mean, neighbours]

  metrics: {from: [by_window, by_statistics], measure: [estimate, sd, ess_bulk]}
  summary: {kind: aggregate, from: metrics}
