# About 3% of the chains start in a far mode of no mass and never leave, with a million times the usual error.
stages:
  targets:
    model:
      kind: normal_mixture
      dimension: 1
      components: [{weight: 1, mean: 0, covariance: 0.002}, {weight: 1e-12, mean: 3.7, covariance: 0.002}]
  sample: {from: targets, iterations: 2000, samplers: {rwm: {covariance: 0.01}}}
  metrics: {from: sample, measure: [squared_error]}
