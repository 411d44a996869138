stages:
  targets:
    grid: {seed: [fresh, fixed]}
    model: {kind: program, command: [python3, noisy.py, seed], parameters: {a: {}}, noisy: true}
  sample: {from: targets, replicates: 16, iterations: 4000, burn_in: 500}
  metrics: {from: sample, measure: [estimate, sd]}
  summary: {kind: aggregate, from: metrics}
