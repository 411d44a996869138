# Michaelis-Menten kinetics in moles, with flat priors.
model:
  kind: formula
  data: enzyme.csv
  parameters: {v: {lower: 0, upper: 1}, k: {lower: 0, upper: 1}}
  density:
    - rate ~ normal(v * s / (k + s), 2e-9)
reference:
  v: {mean: 0.000000053254, sd: 0.000000002047}
  k: {mean: 0.000024897, sd: 0.000002907}
