# Many coordinates, each with a kink and heavier tails than a normal's.
model: {kind: formula, parameters: {x: {size: 70}}, density: ["x ~ laplace(0, 1)"]}
reference:
  x: {mean: 0, sd: 1.414}
