package formula

import "github.com/roadrunner/roadrunner/lanes"

func init() {
	register("bernoulli(p)", distribution{
		support: zeroOrOne, arguments: []domain{probability},
		density: "multiply_no_nan(x, log(p)) + multiply_no_nan(1 - x, log1m(p))",
		logCDF:  "log1m(p)",
		logCCDF: "log(p)",
		draw:    func(r *random, a []float64) float64 { return r.binomial(1, a[0]) },
	})
	register("bernoulli_logit(logit)", distribution{
		support: zeroOrOne, arguments: []domain{reals},
		density: "-log1p_exp((1 - 2 * x) * logit)",
		logCDF:  "log_inv_logit(-logit)",
		logCCDF: "log_inv_logit(logit)",
		draw:    func(r *random, a []float64) float64 { return r.binomial(1, inverseLogit(a[0])) },
	})
	register("binomial(n, p)", distribution{
		support: counts, arguments: []domain{counts, probability},
		density: "lchoose(n, x) + multiply_no_nan(x, log(p)) + multiply_no_nan(n - x, log1m(p))",
		outside: "x > n", inside: "at most n",
		logCDF:  "x < n ? beta_below(n - x, x + 1, -logit(p)) : 0",
		logCCDF: "x < n ? beta_below(x + 1, n - x, logit(p)) : -inf",
		draw:    func(r *random, a []float64) float64 { return r.binomial(a[0], a[1]) },
	})
	register("binomial_logit(n, logit)", distribution{
		support: counts, arguments: []domain{counts, reals},
		// Without abs, the logit would be summed apart from the term that cancels it.
		density: "lchoose(n, x) - x * abs(log1p_exp(logit) - logit) - (n - x) * log1p_exp(logit)",
		outside: "x > n", inside: "at most n",
		logCDF:  "x < n ? beta_below(n - x, x + 1, -logit) : 0",
		logCCDF: "x < n ? beta_below(x + 1, n - x, logit) : -inf",
		draw:    func(r *random, a []float64) float64 { return r.binomial(a[0], inverseLogit(a[1])) },
	})
	register("beta_binomial(n, a, b)", distribution{
		support: counts, arguments: []domain{counts, positive, positive},
		density: "lchoose(n, x) + log_rising_factorial(a, x) + log_rising_factorial(b, n - x) - log_rising_factorial(a + b, n)",
		outside: "x > n", inside: "at most n",
		draw: func(r *random, a []float64) float64 { return r.binomial(a[0], r.beta(a[1], a[2])) },
	})
	register("poisson(rate)", distribution{
		support: counts, arguments: []domain{nonNegative},
		density: "multiply_no_nan(x, log(rate)) - rate - lgamma(x + 1)",
		logCDF:  "gamma_above(x + 1, rate)",
		logCCDF: "gamma_below(x + 1, rate)",
		draw:    func(r *random, a []float64) float64 { return r.poisson(a[0]) },
	})
	register("poisson_log(log_rate)", distribution{
		support: counts, arguments: []domain{reals},
		density: "x * log_rate - exp(log_rate) - lgamma(x + 1)",
		logCDF:  "gamma_above(x + 1, exp(log_rate))",
		logCCDF: "gamma_below(x + 1, exp(log_rate))",
		draw:    func(r *random, a []float64) float64 { return r.poisson(lanes.ExpOf(a[0])) },
	})
	register("negative_binomial(shape, rate)", distribution{
		support: counts, arguments: []domain{positive, positive},
		density: "log_rising_factorial(shape, x) - lgamma(x + 1) - shape * log1p(1 / rate) - x * log1p(rate)",
		logCDF:  "beta_below(shape, x + 1, log(rate))",
		logCCDF: "beta_below(x + 1, shape, -log(rate))",
		draw:    func(r *random, a []float64) float64 { return r.poisson(r.gamma(a[0]) / a[1]) },
	}, "neg_binomial")
	register("negative_binomial_2(mu, phi)", distribution{
		support: counts, arguments: []domain{nonNegative, positive},
		density: "log_rising_factorial(phi, x) - lgamma(x + 1) + multiply_no_nan(x, log(mu / (mu + phi))) - phi * log1p(mu / phi)",
		logCDF:  "beta_below(phi, x + 1, log(phi) - log(mu))",
		logCCDF: "beta_below(x + 1, phi, log(mu) - log(phi))",
		draw:    func(r *random, a []float64) float64 { return r.poisson(r.gamma(a[1]) * a[0] / a[1]) },
	}, "neg_binomial_2")
	register("negative_binomial_2_log(log_mu, phi)", distribution{
		support: counts, arguments: []domain{reals, positive},
		density: "log_rising_factorial(phi, x) - lgamma(x + 1) - phi * log1p_exp(log_mu - log(phi))" +
			" - x * abs(log1p_exp(log_mu - log(phi)) - (log_mu - log(phi)))",
		logCDF:  "beta_below(phi, x + 1, log(phi) - log_mu)",
		logCCDF: "beta_below(x + 1, phi, log_mu - log(phi))",
		draw: func(r *random, a []float64) float64 {
			return r.poisson(r.gamma(a[1]) * lanes.ExpOf(a[0]) / a[1])
		},
	}, "neg_binomial_2_log", "negative_binomial_log")
	register("point_mass(at)", distribution{
		support: counts, arguments: []domain{counts},
		density: "0",
		outside: "x != at", inside: "that one point",
		draw: func(_ *random, a []float64) float64 { return a[0] },
	})
}

func inverseLogit(x float64) float64 { return 1 / (1 + lanes.ExpOf(-x)) }
