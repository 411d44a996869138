# A narrow line somewhere in a spectrum.
model:
  kind: formula
  data: resonance.csv
  parameters: {centre: {lower: 400, upper: 700}, height: {lower: 0}}
  density:
    - height ~ exponential(0.2)
    - y ~ normal(height / (1 + ((nm - centre) / 2)^2), 1)
reference:
  centre: {mean: 589.2383, sd: 0.4269}
  height: {mean: 7.9337, sd: 0.9657}
