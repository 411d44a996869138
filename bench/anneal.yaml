# Six normal components, with 17 free parameters. The benchmark writes clusters.csv.
name: anneal
stages:
  targets:
    model:
      kind: formula
      data: clusters.csv
      parameters:
        w: {size: 6, simplex: true}
        mu: {size: 6, lower: -15, upper: 15}
        s: {size: 6, lower: 0.2, upper: 5}
      density:
        - y ~ mixture(w, normal(mu[1], s[1]), normal(mu[2], s[2]), normal(mu[3], s[3]), normal(mu[4], s[4]), normal(mu[5], s[5]), normal(mu[6], s[6]))
  anneal:
    from: targets
    replicates: 64
    polish: true
