# A decay of ten million counts over a day in seconds.
model:
  kind: formula
  data: decay.csv
  parameters: {amplitude: {lower: 0}, lifetime: {lower: 0, upper: 1e7}}
  density:
    - count ~ normal(amplitude * exp(-t / lifetime), 2e5)
reference:
  amplitude: {mean: 9987800, sd: 151500}
  lifetime: {mean: 29942.8, sd: 731.9}
