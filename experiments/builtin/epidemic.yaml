name: epidemic
description: Fits an SIR epidemic, written as an ODE, to simulated counts of the sick.
stages:
  targets:
    model:
      kind: formula
      parameters:
        contact: {lower: 0} # Infections a day by one sick person, while all others are susceptible.
        recovery: {lower: 0}
        seeds: {lower: 0, upper: 100} # The sick on day 0.
      let:
        people: 10000
        infections: contact * susceptible * infected / people
      ode:
        time: 1..40
        states:
          susceptible: {initial: people - seeds, rate: -infections}
          infected: {initial: seeds, rate: infections - recovery * infected}
      density:
        - contact ~ lognormal(-0.5, 0.7)
        - recovery ~ lognormal(-1.5, 0.7)
        - seeds ~ lognormal(1.5, 1)
        - sick ~ negative_binomial_2(infected, 20)
      derived:
        reproduction_number: contact / recovery
      # For your own counts, replace these three by `data: FILE`, and give its column of days as the time.
      simulate: [sick]
      rows: 40
      truth: {contact: 0.6, recovery: 0.2, seeds: 5}

  # Each replicate is an outbreak with counts of its own.
  sample: {from: targets, replicates: 20}
  metrics: {from: sample, measure: [estimate, sd, bias, coverage]}
  summary: {kind: aggregate, from: metrics}
