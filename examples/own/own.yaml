description: A target, a sampler, a metric and a stage written in Go, beside built-in ones.
stages:
  targets:
    model: {kind: laplace, truth: {x1: 0, x2: 0}}
  sample:
    from: targets
    replicates: 200
    iterations: 4000
    samplers: {box: {reach: 3}, am: {}}
  metrics: {from: sample, measure: [within_one, squared_error, acceptance]}
  summary: {kind: aggregate, from: metrics}
  best: {from: summary, metric: squared_error}
