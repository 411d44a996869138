# Intercepts and slopes of 80 subjects, crossed with 25 items: 191 parameters.
stages:
  targets:
    model:
      kind: formula
      data: crossed.csv
      parameters: {a: {}, b: {}, s: {size: 4, lower: 0}, u: {size: 80}, v: {size: 80}, w: {size: 25}}
      density:
        - a ~ normal(0, 5)
        - b ~ normal(0, 5)
        - s ~ normal(0, 1)
        - u ~ std_normal()
        - v ~ std_normal()
        - w ~ std_normal()
        - y ~ normal((a + s[1] * u)[subject] + (b + s[2] * v)[subject] * x + (s[3] * w)[item], s[4])
  sample: {from: targets}
  metrics: {from: sample, measure: [estimate, sd, ess_bulk, ess_tail, rhat]}
  summary: {kind: aggregate, from: metrics}
