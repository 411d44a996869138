# Student errors of unknown scale and degrees of freedom.
model:
  kind: formula
  data: degrees-of-freedom.csv
  parameters: {nu: {lower: 0}, sigma: {lower: 0}}
  density:
    - nu ~ gamma(2, 0.1)
    - sigma ~ half_cauchy(2)
    - y ~ student_t(nu, 0, sigma)
reference:
  nu: {mean: 11.76, sd: 10.36}
  sigma: {mean: 1.8994, sd: 0.4148}
