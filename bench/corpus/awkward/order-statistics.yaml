# Six ordered uniforms.
model:
  kind: formula
  parameters: {x: {size: 6, ordered: true, lower: 0, upper: 1}}
  density:
    - x ~ uniform(0, 1)
reference:
  x:
    mean: [0.1429, 0.2857, 0.4286, 0.5714, 0.7143, 0.8571]
    sd: [0.1237, 0.1597, 0.175, 0.175, 0.1597, 0.1237]
