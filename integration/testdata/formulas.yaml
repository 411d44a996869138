# Every kind of kernel and of draw that a formula uses.
stages:
  targets:
    model:
      kind: formula
      parameters:
        a: {lower: 0}
        p: {lower: 0, upper: 1}
        mu: {size: 2, ordered: true}
      let:
        series: recurrence(e, 0.8)
      density:
        - mu ~ cauchy(0, 2)
        - a ~ weibull(2, 3)
        - e ~ student_t(5, 0, 1)
        - y ~ normal(mu[1] + p * series, a)
        - k ~ hmm([[1 - p, p], [0.3, 0.7]], poisson(10 * a), beta_binomial(40, a, 1))
        - z ~ mixture([p, 1 - p], gamma(a / 4, 1), lognormal(mu[2], 1))
        - b ~ bernoulli(Phi(sin(series) * atan(mu[2]) + tanh(a^p)))
      derived:
        top: log_sum_exp(mu)
      simulate: [e, y, k, z, b]
      rows: 21
      truth: {a: 2, p: 0.4, mu: [-1, 1]}
  sample: {from: targets, replicates: 9, iterations: 40, starts: [[2, 0.4, -1, 1]], samplers: {rwm: {covariance: 0.01}}, keep: {draws: true}}
  metrics: {from: sample, measure: [bias, median, interval_width]}
