# Truths from the prior, their calibration, distances, and imported draws.
stages:
  drawn:
    kind: targets
    model:
      kind: formula
      parameters: {mu: {}, s: {lower: 0}, w: {lower: 0, upper: 1}}
      density: ["mu ~ normal(0, 2)", "s ~ normal(mu, 1)", "y ~ normal(mu * w, s)"]
      derived: {positive: mu > 0}
      simulate: [y]
      rows: 5
      truth: prior
  chains: {kind: sample, from: drawn, replicates: 20, iterations: 40, samplers: {rwm: {covariance: 0.3}}}
  ranks: {kind: metrics, from: chains, measure: [rank, bias]}
  summary: {kind: aggregate, from: ranks}
  tails: {kind: targets, model: {kind: student_t, dimension: 1}}
  modes: {kind: targets, model: {kind: normal_mixture, dimension: 1, components: [{weight: 0.4, mean: -2.5}, {weight: 0.6, mean: 2.5}]}}
  import: {from: [tails], file: measured.csv}
  sample: {from: modes, replicates: 3, iterations: 60, samplers: {rwm: {covariance: 9}}, keep: {draws: true}}
  distances: {kind: metrics, from: [import, sample], measure: [ks, wasserstein, jump_distance], derive: {both: ks * wasserstein + 1}}
  regions: {kind: metrics, from: sample, measure: [weight_error, switches]}
