# A Student t of half a degree of freedom.
model:
  kind: formula
  parameters: {x: {}}
  density:
    - x ~ student_t(0.5, -20, 3)
reference:
  x: {q25: -24.661, median: -20, q75: -15.339}
