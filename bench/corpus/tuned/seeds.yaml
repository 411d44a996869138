# Germination on 21 plates: a logistic model with a centred effect for each.
model:
  kind: formula
  data: seeds.csv
  parameters: {beta: {size: 4}, sigma: {lower: 0}, effect: {size: 21}}
  density:
    - beta ~ normal(0, 10)
    - sigma ~ half_normal(1)
    - effect ~ normal(0, sigma)
    - r ~ binomial_logit(n, dot([1, variety, extract, variety * extract], beta) + effect)
reference:
  beta:
    mean: [-0.455, 0.0485, 1.6178, -1.2182]
    sd: [0.1698, 0.2582, 0.2588, 0.3854]
  sigma: {mean: 0.2616, sd: 0.1277}
  effect:
    mean: [0.0076, -0.2514, -0.174, -0.0412, 0.0008, 0.0359, 0.2993, 0.0668, 0.3082, 0.0139, -0.0102, 0.0207, -0.1426,
      0.177, 0.071, -0.0194, -0.0271, 0.0271, -0.1851, -0.0279, -0.1497]
    sd: [0.2175, 0.2588, 0.2366, 0.2301, 0.1973, 0.2357, 0.2602, 0.2299, 0.2708, 0.2104, 0.2424, 0.2164, 0.2341, 0.2424,
      0.213, 0.2301, 0.2067, 0.2193, 0.2433, 0.2512, 0.2233]
