name: regression_mode
description: Finds the mode of a regression function with a Markov regressor, by annealing a kernel estimate.
stages:
  targets:
    model:
      kind: formula
      parameters:
        at: {lower: -3, upper: 3}
      let:
        x: recurrence(e, 0.8) # An autoregression with the innovations e.
        f: 2 * exp(-2 * (x - 1)^2) + 1.5 * exp(-2 * (x + 1.5)^2) # The higher bump is at 1.
      density:
        - kernel_regression(y, x, at) # Put a minus in front to find a minimum.
        # These two lines only say how to simulate the pairs.
        - e ~ normal(0, 1)
        - y ~ normal(f, 1)
      simulate: [e, y]
      rows: 2000
      truth: {at: 1}

  anneal:
    from: targets
    replicates: 100
    iterations: 2000
    arrival: 1500 # The step by which all the pairs are in.
    checkpoints: 12

  metrics: {from: anneal, measure: [estimate, squared_error]}
  summary: {kind: aggregate, from: metrics}
