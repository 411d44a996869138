# The constants of a chaotic system: one narrow mode among very many. The kind is in ../lorenz63.go.
model:
  kind: lorenz63
  data: lorenz63.csv
  parameters: {s: {lower: 1, upper: 30}, rho: {lower: 1, upper: 60}, beta: {lower: 0.1, upper: 8}}
reference:
  s: {mean: 10.286, sd: 0.3692}
  rho: {mean: 27.93403, sd: 0.0777}
  beta: {mean: 2.64367, sd: 0.02471}
