package formula

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	register("normal(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		density: "-log(2 * pi) / 2 - log(sigma) - ((x - mu) / sigma)^2 / 2",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[1], r.normal(), a[0]) },
	})
	register("std_normal()", distribution{
		support: reals,
		density: "-log(2 * pi) / 2 - x^2 / 2",
		draw:    func(r *random, _ []float64) float64 { return r.normal() },
	})
	register("half_normal(sigma)", distribution{
		support: nonNegative, arguments: []domain{positive},
		density: "log(2 / pi) / 2 - log(sigma) - (x / sigma)^2 / 2",
		draw:    func(r *random, a []float64) float64 { return a[0] * math.Abs(r.normal()) },
	})
	register("half_cauchy(sigma)", distribution{
		support: nonNegative, arguments: []domain{positive},
		density: "-log(pi / 2 * sigma) - log1p_square(x / sigma)",
		draw:    func(r *random, a []float64) float64 { return a[0] * math.Abs(r.student(1)) },
	})
	register("lognormal(mu, sigma)", distribution{
		support: positive, arguments: []domain{reals, positive},
		density: "-log(2 * pi) / 2 - log(sigma) - log(x) - ((log(x) - mu) / sigma)^2 / 2",
		draw:    func(r *random, a []float64) float64 { return lanes.ExpOf(math.FMA(a[1], r.normal(), a[0])) },
	})
	register("student_t(nu, mu, sigma)", distribution{
		support: reals, arguments: []domain{positive, reals, positive},
		density: "log_rising_factorial(nu / 2, 1 / 2) - log(nu * pi) / 2 - log(sigma) - (nu + 1) / 2 * log1p_square((x - mu) / (sigma * sqrt(nu)))",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[2], r.student(a[0]), a[1]) },
	})
	register("cauchy(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		density: "-log(pi * sigma) - log1p_square((x - mu) / sigma)",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[1], r.student(1), a[0]) },
	})
	register("laplace(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		density: "-log(2 * sigma) - abs(x - mu) / sigma",
		draw:    func(r *random, a []float64) float64 { return math.FMA(a[1], r.exponential()-r.exponential(), a[0]) },
	}, "double_exponential")
	register("logistic(mu, sigma)", distribution{
		support: reals, arguments: []domain{reals, positive},
		// Without abs, x and mu would be summed apart, and data far from 0 would lose their digits.
		density: "-log(sigma) - abs(x - mu) / sigma - 2 * log1p_exp(-abs(x - mu) / sigma)",
		draw: func(r *random, a []float64) float64 {
			return math.FMA(a[1], lanes.LogOf(r.exponential()/r.exponential()), a[0])
		},
	})
	register("exponential(rate)", distribution{
		support: nonNegative, arguments: []domain{positive},
		density: "log(rate) - rate * x",
		draw:    func(r *random, a []float64) float64 { return r.exponential() / a[0] },
	})
	register("gamma(shape, rate)", distribution{
		support: positive, arguments: []domain{positive, positive},
		density: "shape * log(rate) - lgamma(shape) + multiply_no_nan(shape - 1, log(x)) - rate * x",
		draw:    func(r *random, a []float64) float64 { return r.gamma(a[0]) / a[1] },
	})
	register("chi_square(nu)", distribution{
		support: positive, arguments: []domain{positive},
		density: "-nu / 2 * log(2) - lgamma(nu / 2) + multiply_no_nan(nu / 2 - 1, log(x)) - x / 2",
		draw:    func(r *random, a []float64) float64 { return 2 * r.gamma(a[0]/2) },
	})
	register("inv_gamma(shape, scale)", distribution{
		support: positive, arguments: []domain{positive, positive},
		density: "shape * log(scale) - lgamma(shape) - (shape + 1) * log(x) - scale * (1 / x)",
		draw:    func(r *random, a []float64) float64 { return a[1] / r.gamma(a[0]) },
	})
	register("weibull(shape, scale)", distribution{
		support: positive, arguments: []domain{positive, positive},
		density: "log(shape) - log(scale) + multiply_no_nan(shape - 1, log(x) - log(scale)) - exp(shape * (log(x) - log(scale)))",
		draw:    func(r *random, a []float64) float64 { return a[1] * lanes.ExpOf(lanes.LogOf(r.exponential())/a[0]) },
	})
	register("beta(a, b)", distribution{
		support: proportion, arguments: []domain{positive, positive},
		density: "multiply_no_nan(a - 1, log(x)) + multiply_no_nan(b - 1, log1m(x)) - lbeta(a, b)",
		draw:    func(r *random, a []float64) float64 { return r.beta(a[0], a[1]) },
	})
	register("uniform(low, high)", distribution{
		support: reals, arguments: []domain{reals, reals},
		density: "-log(high - low)",
		outside: "x < low or x > high or low >= high", inside: "from low to high, with low below high",
		draw: func(r *random, a []float64) float64 { return math.FMA(a[1]-a[0], r.uniform(), a[0]) },
	})
}
