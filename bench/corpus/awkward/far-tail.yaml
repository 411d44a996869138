# A normal cut off eight sds out.
model:
  kind: formula
  parameters: {x: {lower: 8}}
  density:
    - x ~ normal(0, 1)
reference:
  x: {mean: 8.1214, sd: 0.1197}
