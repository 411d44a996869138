name: coverage
description: A simulation study of the bias and coverage of a logistic regression as the sample grows.
stages:
  targets:
    grid: {n: [20, 50, 200]}
    model:
      kind: formula
      parameters:
        intercept: {}
        slope: {}
      density:
        - intercept ~ normal(0, 5)
        - slope ~ normal(0, 5)
        - x ~ normal(0, 1)
        - y ~ bernoulli_logit(intercept + slope * x)
      # Each replicate draws n rows of its own from the lines of x and y, at the truth.
      simulate: [x, y]
      rows: n
      truth: {intercept: -0.5, slope: 1}

  # Each fit has four chains. The posterior has one mode, so a short search for others will do.
  sample: {from: targets, replicates: 1000, iterations: 2000, search: 2000}

  metrics:
    from: sample
    measure: [bias, squared_error, coverage, interval_width] # The intervals are central, of 95%.
  summary: {kind: aggregate, from: metrics}
