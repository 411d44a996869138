# A thin parabola, and a third variable that follows it.
model:
  kind: formula
  parameters: {a: {}, b: {}, c: {}}
  density:
    - a ~ normal(1, 1)
    - b ~ normal(a^2, 0.05)
    - c ~ normal(b - a, 0.05)
reference:
  a: {mean: 1, sd: 1}
  b: {mean: 2, sd: 2.45}
  c: {mean: 1, sd: 1.733}
