# An ODE that is stiff for one group, with a dose; matrices; a scan; and continued fractions.
stages:
  targets:
    model:
      kind: formula
      parameters:
        k: {lower: 0}
        s: {size: 2, lower: 0}
        R: {size: 2, correlation: true}
      let:
        who: [1, 1, 1, 2, 2, 2]
        hours: [3, 1, 2, 1, 2, 3]
      ode:
        time: hours
        by: who
        tolerance: 1e-3
        states:
          c: {initial: 1, rate: "k * [1, 500][who] * (1 + (t > 1.5) - c)"}
      density:
        - k ~ lognormal(0, 0.3)
        - s ~ gamma(9, 9)
        - R ~ lkj_corr(2)
        - y ~ multi_normal(c, add_diag(gp_matern32_cov(hours, s[1], s[2]), 0.1))
        - '[y, scan(h, 0, y + sin(k * h))] ~ multi_normal(0, quad_form_diag(R, s))'
        - log_ccdf(y, student_t(k, 0, 1)) + log_cdf(hours, gamma(k, 1))
      simulate: [y]
      rows: 6
      truth: {k: 1, s: [1, 1], R: 0.3}
  sample: {from: targets, replicates: 5, iterations: 12, search: 50, samplers: [hmc], keep: {draws: true}}
