data { int N, P; matrix[N, P] X; vector[N] y; }
parameters { real<lower=0> sigma; vector[P] b; }
model {
  sigma ~ exponential(1);
  b ~ double_exponential(0, 0.3);
  y ~ student_t(4, X * b, sigma);
}
