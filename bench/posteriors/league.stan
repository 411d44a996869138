data { int N; array[N] int scorer, keeper, y; }
parameters { real a; real<lower=0> s, t; vector[30] attack, defence; }
model {
  a ~ normal(0, 2);
  s ~ normal(0, 1);
  t ~ normal(0, 1);
  attack ~ std_normal();
  defence ~ std_normal();
  y ~ poisson_log((a + s * attack)[scorer] - (t * defence)[keeper]);
}
