# Goals by the attack and the defence of 30 teams: 63 parameters.
stages:
  targets:
    model:
      kind: formula
      data: league.csv
      parameters: {a: {}, s: {lower: 0}, t: {lower: 0}, attack: {size: 30}, defence: {size: 30}}
      density:
        - a ~ normal(0, 2)
        - s ~ normal(0, 1)
        - t ~ normal(0, 1)
        - attack ~ std_normal()
        - defence ~ std_normal()
        - y ~ poisson_log((a + s * attack)[scorer] - (t * defence)[keeper])
  sample: {from: targets}
  metrics: {from: sample, measure: [estimate, sd, ess_bulk, ess_tail, rhat]}
  summary: {kind: aggregate, from: metrics}
