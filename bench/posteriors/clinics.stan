data { int N, P; matrix[N, P] X; array[N] int n, y; }
parameters { real a; vector[P] b; real<lower=0> tau; vector[N] z; }
model {
  a ~ normal(0, 3);
  b ~ normal(0, 1);
  tau ~ normal(0, 1);
  z ~ std_normal();
  y ~ binomial_logit(n, a + X * b + tau * z);
}
