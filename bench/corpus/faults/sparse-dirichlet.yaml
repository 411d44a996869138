# Empty categories under a sparse prior, whose logs spread over hundreds of units.
model:
  kind: formula
  parameters: {p: {size: 5, simplex: true}}
  let: {n: [12, 0, 5, 0, 3]}
  density:
    - p ~ dirichlet(0.005)
    - n ~ multinomial(p)
reference:
  p:
    mean: [0.5995, 0.00025, 0.24994, 0.00025, 0.15006]
    sd: [0.1069, 0.003446, 0.09443, 0.003446, 0.07789]
