stages:
  targets:
    model:
      kind: normal_mixture
      dimension: 2
      components: [{weight: 0.3, mean: -1}, {weight: 0.7, mean: 1, covariance: 2}]
  sample: {from: targets, replicates: 4, chains: 2, iterations: 2000, samplers: {rwm: {covariance: 0.5}}, keep: {draws: true}}
  metrics: {from: sample, measure: [ks, wasserstein, weight_error, switches], variables: [x1]}
  gaps: {kind: script, from: [metrics, sample_draws], command: [python3, distances.py]}
