name: lorenz
description: Calibrates the closure of the reduced Lorenz-96 model against the two-scale model.
stages:
  # The report's figure 8: one trajectory of the one-scale model, and 50 that start next to it.
  chaos:
    kind: simulate
    model: {kind: lorenz96, j: 0, dt: 0.005}
    replicates: 51
    perturbation: 0.001
    duration: 6
    sample_every: 0.01

  # Figures 9 and 10: the two-scale model, sampled often enough to follow its fast variables.
  scales:
    kind: simulate
    model: &two_scale {kind: lorenz96, k: 36, j: 10, forcing: 10, fast_forcing: 1, h: 1, b: 10, c: 10, dt: 0.0025}
    duration: 5
    sample_every: 0.005

  # Independent windows, which give the observed statistics and their covariance.
  nature:
    kind: simulate
    model: *two_scale
    replicates: 400
    spin_up: 5
    duration: 10
    sample_every: 0.05
    keep_fast: 0

  targets:
    from: nature
    model:
      kind: lorenz96_closure
      cost: statistics
      observed: mean # The report observes one window: `observed: window`.
      noise: 1
      dt: 0.025
      parameters:
        theta0: {lower: -10, upper: 15}
        theta1: {lower: -1, upper: 2}

  # Figure 11.
  sample:
    from: targets
    iterations: 20000
    burn_in: 2000
    starts: [[2.5, 0.5]]
    samplers:
      am: {adapt_after: 1000, covariance: 0.1}
    keep: {draws: true, adaptation: true}

  metrics: {from: sample, measure: [estimate, sd, ess_bulk]}
  summary: {kind: aggregate, from: metrics}
