# A mixed model with three groups, on real data.
model:
  kind: formula
  data: penguins.csv
  parameters: {a: {size: 3}, b: {}, bsex: {}, u: {size: 3}, tau: {lower: 0}, sigma: {lower: 0}}
  density:
    - a ~ normal(0, 10000)
    - u ~ normal(0, tau)
    - tau ~ normal(0, 200)
    - mass ~ normal(a[species] + b * flipper + bsex * male + u[island], sigma)
  derived: {u3_negative: "u[3] < 0"}
shared_data: true
reference:
  a:
    mean: [-388.6, -474.1, 430.8]
    sd: [536.8, 554.5, 616.5]
  b: {mean: 20.149, sd: 2.86}
  bsex: {mean: 529.49, sd: 38.02}
  u:
    mean: [13.06, -3.24, -9.87]
    sd: [55.59, 54.41, 55.15]
  tau: {mean: 58.6, sd: 61.85}
  sigma: {mean: 296.92, sd: 11.67}
  u3_negative: {mean: 0.5863, sd: 0.4925}
