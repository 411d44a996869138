# A prefactor near 1e13 and an energy in joules, which trade off.
model:
  kind: formula
  data: arrhenius.csv
  parameters: {a: {lower: 0}, energy: {}}
  density:
    - a ~ lognormal(25, 10)
    - energy ~ normal(5e4, 5e4)
    - k ~ lognormal(log(a) - energy / (8.314 * kelvin), 0.02)
reference:
  a: {mean: 9149000000000, sd: 1472000000000}
  energy: {mean: 79580.1, sd: 411}
