# A simplex whose first share must be below its second, against the data.
model:
  kind: formula
  parameters: {p: {size: 3, simplex: true}}
  density:
    - p[1] < p[2]
    - "[40, 10, 20] ~ multinomial(p)"
reference:
  p:
    mean: [0.34539, 0.36693, 0.28767]
    sd: [0.02753, 0.02901, 0.05262]
