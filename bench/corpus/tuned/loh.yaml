# Loss of heterozygosity: a binomial and a beta-binomial, which change roles in a minor mode.
model:
  kind: formula
  data: loh.csv
  parameters: {eta: {lower: 0, upper: 1}, pi1: {lower: 0, upper: 1}, pi2: {lower: 0, upper: 1}, gamma: {lower: -30, upper: 30}}
  let: {size: 2 / inv_logit(gamma)}
  density:
    - x ~ mixture(eta, binomial(n, pi1), beta_binomial(n, pi2 * size, (1 - pi2) * size))
reference:
  eta: {mean: 0.7972, sd: 0.1844}
  pi1: {mean: 0.2832, sd: 0.1325}
  pi2: {mean: 0.5213, sd: 0.2128}
  gamma: {mean: 13.44, sd: 10.89}
