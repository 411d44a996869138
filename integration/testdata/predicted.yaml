# The last row is far from the others, so its importance ratios have a heavy tail.
stages:
  targets:
    grid: {sloped: [0, 1]}
    model:
      kind: formula
      data: predicted.csv
      predict: predicted.csv
      parameters: {a: {size: 2}, b: {}, s: {lower: 0}}
      density:
        - a ~ normal(0, 5)
        - b ~ normal(0, 5)
        - s ~ exponential(1)
        - y ~ normal(a[site] + sloped * b * dose, s)
  sample: {from: targets, iterations: 3000}
  metrics: {from: sample, measure: [loo]}
