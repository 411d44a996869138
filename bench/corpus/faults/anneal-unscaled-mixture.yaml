# The maximum likelihood of a mixture whose two columns have very unlike scales.
model:
  kind: formula
  data: anneal-unscaled-mixture.csv
  parameters:
    w: {lower: 0, upper: 1}
    a: {size: 2}
    b: {size: 2}
    sa: {size: 2, lower: 0.0001}
    sb: {size: 2, lower: 0.0001}
  density:
    - "[u, v] ~ mixture(w, [normal(a[1], sa[1]), normal(b[1], sb[1])], [normal(a[2], sa[2]), normal(b[2], sb[2])])"
anneal: {replicates: 16, polish: true}
maximum: -1137.197
