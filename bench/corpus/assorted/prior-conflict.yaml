# A Student prior and a Student likelihood that disagree.
model:
  kind: formula
  parameters: {x: {}}
  density:
    - x ~ student_t(4, 0, 1)
    - 30 ~ student_t(4, x, 1.2)
reference:
  x: {mean: 9.97, sd: 13.79}
