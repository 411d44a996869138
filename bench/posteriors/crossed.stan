data { int N; array[N] int subject, item; vector[N] x, y; }
parameters { real a, b; vector<lower=0>[4] s; vector[80] u, v; vector[25] w; }
model {
  a ~ normal(0, 5);
  b ~ normal(0, 5);
  s ~ normal(0, 1);
  u ~ std_normal();
  v ~ std_normal();
  w ~ std_normal();
  y ~ normal((a + s[1] * u)[subject] + (b + s[2] * v)[subject] .* x + (s[3] * w)[item], s[4]);
}
