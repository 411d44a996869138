package formula

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	register("normal(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		density: "-log(2 * pi) / 2 - log(sigma) - ((x - mu) / sigma)^2 / 2",
		logCDF:  "log_Phi((x - mu) / sigma)",
		logCCDF: "log_Phi((mu - x) / sigma)",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[1], r.normal(), a[0]) },
	})
	register("std_normal()", distribution{
		support: reals,
		density: "-log(2 * pi) / 2 - x^2 / 2",
		logCDF:  "log_Phi(x)",
		logCCDF: "log_Phi(-x)",
		draw:    func(r *random, _ []float64) float64 { return r.normal() },
	})
	register("half_normal(sigma)", distribution{
		support: nonNegative, arguments: []domain{positive},
		density: "log(2 / pi) / 2 - log(sigma) - (x / sigma)^2 / 2",
		logCDF:  "gamma_below(1 / 2, (x / sigma)^2 / 2)",
		logCCDF: "log(2) + log_Phi(-x / sigma)",
		draw:    func(r *random, a []float64) float64 { return a[0] * math.Abs(r.normal()) },
	})
	register("half_cauchy(sigma)", distribution{
		support: nonNegative, arguments: []domain{positive},
		density: "-log(pi / 2 * sigma) - log1p_square(x / sigma)",
		logCDF:  "log(2 / pi * atan(x / sigma))",
		logCCDF: "log(2 / pi * atan(sigma / x))",
		draw:    func(r *random, a []float64) float64 { return a[0] * math.Abs(r.student(1)) },
	})
	register("lognormal(mu, sigma)", distribution{
		support: positive, arguments: []domain{reals, positive},
		density: "-log(2 * pi) / 2 - log(sigma) - log(x) - ((log(x) - mu) / sigma)^2 / 2",
		logCDF:  "log_Phi((log(x) - mu) / sigma)",
		logCCDF: "log_Phi((mu - log(x)) / sigma)",
		draw:    func(r *random, a []float64) float64 { return lanes.ExpOf(math.FMA(a[1], r.normal(), a[0])) },
	})
	register("student_t(nu, mu, sigma)", distribution{
		support: reals, arguments: []domain{positive, reals, positive},
		density: "log_rising_factorial(nu / 2, 1 / 2) - log(nu * pi) / 2 - log(sigma) - (nu + 1) / 2 * log1p_square((x - mu) / (sigma * sqrt(nu)))",
		logCDF:  "student_below(nu, (x - mu) / sigma)",
		logCCDF: "student_below(nu, (mu - x) / sigma)",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[2], r.student(a[0]), a[1]) },
	})
	register("cauchy(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		density: "-log(pi * sigma) - log1p_square((x - mu) / sigma)",
		logCDF:  "cauchy_below((x - mu) / sigma)",
		logCCDF: "cauchy_below((mu - x) / sigma)",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[1], r.student(1), a[0]) },
	})
	register("laplace(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		density: "-log(2 * sigma) - abs(x - mu) / sigma",
		logCDF:  "laplace_below((x - mu) / sigma)",
		logCCDF: "laplace_below((mu - x) / sigma)",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[1], r.exponential()-r.exponential(), a[0]) },
	}, "double_exponential")
	register("logistic(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		// Without abs, x and mu would be summed apart, and data far from 0 would lose their digits.
		density: "-log(sigma) - abs(x - mu) / sigma - 2 * log1p_exp(-abs(x - mu) / sigma)",
		logCDF:  "log_inv_logit((x - mu) / sigma)",
		logCCDF: "log_inv_logit((mu - x) / sigma)",
		draw: func(r *random, a []float64) float64 {
			return math.FMA(a[1], lanes.LogOf(r.exponential()/r.exponential()), a[0])
		},
	})
	register("exponential(rate)", distribution{
		support: nonNegative, arguments: []domain{positive},
		density: "log(rate) - rate * x",
		logCDF:  "log1m_exp(-rate * x)",
		logCCDF: "-rate * x",
		draw:    func(r *random, a []float64) float64 { return r.exponential() / a[0] },
	})
	register("gamma(shape, rate)", distribution{
		support: positive, arguments: []domain{positive, positive},
		density: "shape * log(rate) - lgamma(shape) + multiply_no_nan(shape - 1, log(x)) - rate * x",
		logCDF:  "gamma_below(shape, rate * x)",
		logCCDF: "gamma_above(shape, rate * x)",
		draw:    func(r *random, a []float64) float64 { return r.gamma(a[0]) / a[1] },
	})
	register("chi_square(nu)", distribution{
		support: positive, arguments: []domain{positive},
		density: "-nu / 2 * log(2) - lgamma(nu / 2) + multiply_no_nan(nu / 2 - 1, log(x)) - x / 2",
		logCDF:  "gamma_below(nu / 2, x / 2)",
		logCCDF: "gamma_above(nu / 2, x / 2)",
		draw:    func(r *random, a []float64) float64 { return 2 * r.gamma(a[0]/2) },
	})
	register("inv_gamma(shape, scale)", distribution{
		support: positive, arguments: []domain{positive, positive},
		density: "shape * log(scale) - lgamma(shape) - (shape + 1) * log(x) - scale * (1 / x)",
		logCDF:  "gamma_above(shape, scale / x)",
		logCCDF: "gamma_below(shape, scale / x)",
		draw:    func(r *random, a []float64) float64 { return a[1] / r.gamma(a[0]) },
	})
	register("weibull(shape, scale)", distribution{
		support: positive, arguments: []domain{positive, positive},
		density: "log(shape) - log(scale) + multiply_no_nan(shape - 1, log(x) - log(scale)) - exp(shape * (log(x) - log(scale)))",
		logCDF:  "log1m_exp(-(x / scale)^shape)",
		logCCDF: "-(x / scale)^shape",
		draw:    func(r *random, a []float64) float64 { return a[1] * lanes.ExpOf(lanes.LogOf(r.exponential())/a[0]) },
	})
	register("beta(a, b)", distribution{
		support: proportion, arguments: []domain{positive, positive},
		density: "multiply_no_nan(a - 1, log(x)) + multiply_no_nan(b - 1, log1m(x)) - lbeta(a, b)",
		logCDF:  "beta_below(a, b, logit(x))",
		logCCDF: "beta_below(b, a, -logit(x))",
		draw:    func(r *random, a []float64) float64 { return r.beta(a[0], a[1]) },
	})
	register("uniform(low, high)", distribution{
		support: reals, arguments: []domain{reals, reals},
		density: "-log(high - low)",
		outside: "x < low or x > high or low >= high", inside: "from low to high, with low below high",
		logCDF:  "log(min(max((x - low) / (high - low), 0), 1))",
		logCCDF: "log(min(max((high - x) / (high - low), 0), 1))",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[1]-a[0], r.uniform(), a[0]) },
	})
}
