name: mixture
description: Fits a mixture of three normals by annealing, as each replicate's own sample comes in.
stages:
  targets:
    model:
      kind: formula
      parameters:
        w: {size: 3, simplex: true}
        mu: {size: 3, lower: -10, upper: 10}
        sigma: {size: 3, lower: 0.2, upper: 5} # At 0, a component could collapse onto one observation.
      density:
        - y ~ mixture(w, normal(mu[1], sigma[1]), normal(mu[2], sigma[2]), normal(mu[3], sigma[3]))
      # These do not depend on how the components are labelled.
      derived:
        low: min(mu)
        middle: sum(mu) - min(mu) - max(mu)
        high: max(mu)
        low_weight: sum(w * (mu == min(mu)))
      # To fit data of your own, put `data: FILE.csv` in place of these three, and drop squared_error.
      simulate: [y]
      rows: 1000
      truth: {w: [0.5, 0.3, 0.2], mu: [-4, 0, 3], sigma: [1, 0.5, 1]}

  anneal:
    from: targets
    replicates: 100
    iterations: 4000
    arrival: 2000 # The step by which all the observations are in.
    polish: true
    checkpoints: 12

  metrics:
    from: anneal
    measure: [estimate, squared_error]
    variables: [low, middle, high, low_weight]
  summary: {kind: aggregate, from: metrics}
