# An angle whose mass lies at both ends of its range.
model:
  kind: formula
  parameters: {phase: {lower: 0, upper: 2 * pi}}
  density:
    - 200 * cos(phase - 0.03)
reference:
  phase: {mean: 2.14, sd: 2.913}
