# A random walk seldom reaches the funnel's mouth, so a few replicates make up most of its squared error.
stages:
  targets:
    model: {kind: funnel, dimension: 2}
  sample: {from: targets, iterations: 1000, samplers: {am: {covariance: 1}, rwm: {covariance: 1}}}
  metrics: {from: sample, measure: [squared_error, variance_error]}
