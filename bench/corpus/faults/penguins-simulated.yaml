# A mixed model with three groups, on simulated data with the design of the penguins.
model:
  kind: formula
  data: penguins-simulated.csv
  parameters: {a: {size: 3}, b: {}, bsex: {}, u: {size: 3}, tau: {lower: 0}, sigma: {lower: 0}}
  density:
    - a ~ normal(0, 10000)
    - u ~ normal(0, tau)
    - tau ~ normal(0, 200)
    - mass ~ normal(a[species] + b * flipper + bsex * male + u[island], sigma)
  derived: {u3_negative: "u[3] < 0"}
reference:
  a:
    mean: [-624.2, -714.7, 116.6]
    sd: [594.6, 612.5, 678.5]
  b: {mean: 21.577, sd: 3.176}
  bsex: {mean: 503.89, sd: 41}
  u:
    mean: [-15.24, -5.2, 20.33]
    sd: [59.77, 58.57, 60.26]
  tau: {mean: 65.08, sd: 65.2}
  sigma: {mean: 300.17, sd: 11.79}
  u3_negative: {mean: 0.3358, sd: 0.4723}
