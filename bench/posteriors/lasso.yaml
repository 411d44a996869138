# A robust regression on 60 correlated covariates, with Laplace priors: 61 parameters.
stages:
  targets:
    model:
      kind: formula
      data: lasso.csv
      parameters: {sigma: {lower: 0}, b: {size: 60}}
      density:
        - sigma ~ exponential(1)
        - b ~ laplace(0, 0.3)
        - y ~ student_t(4, dot(columns(x1, x60), b), sigma)
  sample: {from: targets}
  metrics: {from: sample, measure: [estimate, sd, ess_bulk, ess_tail, rhat]}
  summary: {kind: aggregate, from: metrics}
