# The data of lorenz63, with the equations as a formula.
model:
  kind: formula
  data: lorenz63.csv
  parameters: {s: {lower: 1, upper: 30}, rho: {lower: 1, upper: 60}, beta: {lower: 0.1, upper: 8}}
  ode:
    time: (1..50) / 10
    states:
      u: {initial: 1, rate: s * (v - u)}
      v: {initial: 1, rate: u * (rho - w) - v}
      w: {initial: 20, rate: u * v - beta * w}
  density:
    - x ~ normal(u, 2)
    - y ~ normal(v, 2)
    - z ~ normal(w, 2)
reference:
  s: {mean: 10.2853, sd: 0.3694}
  rho: {mean: 27.93256, sd: 0.07775}
  beta: {mean: 2.64365, sd: 0.02472}
