stages:
  targets:
    model:
      kind: formula
      parameters: {size: {lower: 0}, decay: {lower: 0}, sigma: {lower: 0}}
      let: {seen: [6.2, 3.5, 2.4, 1.2, 0.9, 0.4]}
      outside:
        predicted: {kind: program, command: [python3, slow.py], files: [slow.py], input: [size, decay]}
      density:
        - size ~ lognormal(2, 1)
        - decay ~ lognormal(0, 1)
        - sigma ~ exponential(2)
        - seen ~ normal(predicted, sigma)
      derived: {least: min(predicted)}
  sample: {from: targets, evaluations: 1200, keep: {draws: true}}
  metrics: {from: sample, measure: [estimate, evaluations, loo]}
