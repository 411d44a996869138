name: hidden_markov
description: Fits a two-state Poisson hidden Markov model by annealing on blocks of a simulated series.
stages:
  targets:
    model:
      kind: formula
      parameters:
        rate: {size: 2, lower: 0.1, upper: 30}
        leave: {size: 2, lower: 0, upper: 1} # The chance of leaving each state.
      density:
        - count ~ hmm([[1 - leave[1], leave[1]], [leave[2], 1 - leave[2]]], poisson(rate[1]), poisson(rate[2]))
      # These do not depend on how the states are labelled.
      derived:
        low: min(rate)
        high: max(rate)
        leave_low: sum(leave * (rate == min(rate)))
        leave_high: sum(leave * (rate == max(rate)))
      # To fit data of your own, put `data: FILE.csv` in place of these three, and drop squared_error.
      simulate: [count]
      rows: 1000
      truth: {rate: [3, 9], leave: [0.05, 0.2]}

  anneal:
    from: targets
    replicates: 100
    iterations: 3000
    arrival: 1500 # The step by which all the observations are in.
    block: 4 # The energy treats each four observations as a series of their own.
    polish: true # The local search uses the exact likelihood.
    checkpoints: 12

  metrics:
    from: anneal
    measure: [estimate, squared_error]
    variables: [low, high, leave_low, leave_high]
  summary: {kind: aggregate, from: metrics}
