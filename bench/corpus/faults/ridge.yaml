# An improper posterior along the curve a * b = 1.
model: {kind: formula, parameters: {a: {}, b: {}}, density: ["1 ~ normal(a*b, 0.1)"]}
expect: failure
