data { int N; array[N] int y; }
parameters { real a; real<lower=0> sigma; vector[N] z; }
model {
  a ~ normal(0, 3);
  sigma ~ normal(0, 0.5);
  z ~ std_normal();
  y ~ poisson_log(a + cumulative_sum(sigma * z));
}
