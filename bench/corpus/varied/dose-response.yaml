# A midpoint near 30,000 and a slope near a ten-thousandth.
model:
  kind: formula
  data: dose-response.csv
  parameters: {mid: {lower: 0, upper: 1e5}, slope: {lower: 0, upper: 0.01}}
  density:
    - dead ~ binomial_logit(30, slope * (dose - mid))
reference:
  mid: {mean: 27249, sd: 1950}
  slope: {mean: 0.00010538, sd: 0.00001541}
