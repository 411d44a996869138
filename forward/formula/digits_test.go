package formula

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// residual is y - Σ coefficients[j]·xs[j], rounded once.
func residual(y float64, coefficients, xs []float64) float64 {
	exact := func(x float64) *big.Float { return new(big.Float).SetPrec(300).SetFloat64(x) }
	rest := exact(y)
	for j, x := range xs {
		product := exact(x)
		rest.Sub(rest, product.Mul(product, exact(coefficients[j])))
	}
	rounded, _ := rest.Float64()
	return rounded
}

// Sums of data that are taken out of a line must not cost the posterior its digits. What
// a sampler feels is the change in the log density over a posterior standard deviation.
func TestSufficientStatisticsKeepTheirDigits(t *testing.T) {
	const rows = 5000
	logLogistic := func(x, _, s float64) float64 { return -x/s - math.Log(s) - 2*math.Log1p(math.Exp(-x/s)) }
	for name, c := range map[string]struct {
		line string
		// point holds the coefficients of 1, x and z, then the noise's scale.
		point      [4]float64
		x, z       func(r *rand.Rand, x float64) float64
		logDensity func(x, mu, sigma float64) float64
	}{
		"a far mean":       {"y ~ normal(a, s)", [4]float64{1e8, 0, 0, 1e-2}, near0, near0, logNormal},
		"far group means":  {"y ~ normal([a, a + b][g], s)", [4]float64{1e8, 0, 0, 1e-2}, near0, near0, logNormal},
		"a far covariate":  {"y ~ normal(a + b * x + c * z, s)", [4]float64{-2e8, 3, 1, 1e-1}, far, near0, logNormal},
		"tiny residuals":   {"y ~ normal(a + b * x + c * z, s)", [4]float64{1, 2, 3, 1e-10}, near0, near0, logNormal},
		"nearly collinear": {"y ~ normal(a + b * x + c * z, s)", [4]float64{1, 1e8, -1e8, 1e-1}, near0, func(r *rand.Rand, x float64) float64 { return x + 1e-8*r.NormFloat64() }, logNormal},
		"collinear":        {"y ~ normal(a + b * x + c * z, s)", [4]float64{1, 2, 3, 1}, far, func(_ *rand.Rand, x float64) float64 { return 3 * x }, logNormal},
		"a constant":       {"y ~ normal(a + b * x + c * z, s)", [4]float64{1, 2, 3, 1}, near0, func(*rand.Rand, float64) float64 { return 0.1 }, logNormal},
		"a far logistic":   {"y ~ logistic(a, s)", [4]float64{1e8, 0, 0, 1e-2}, near0, near0, logLogistic},
	} {
		data, csv := table("y,x,z,g", rows, func(r *rand.Rand, row int) []float64 {
			x := c.x(r, 0)
			z := c.z(r, x)
			return []float64{c.point[0] + c.point[1]*x + c.point[2]*z + c.point[3]*r.NormFloat64(), x, z, float64(row%2 + 1)}
		})
		d := open(t, build(t, csv, fmt.Sprintf("parameters: {a: {}, b: &b {lower: -1e9, upper: 1e9}, c: *b, s: {lower: 0}}\ndensity: [%q]", c.line)), 0, 1)
		excess := func(point [4]float64) float64 {
			got := evaluate(d, point[:]...)
			for _, row := range data {
				got -= c.logDensity(residual(row[0], point[:3], []float64{1, row[1], row[2]}), 0, point[3])
			}
			return got
		}
		moved := c.point
		moved[0] += c.point[3] / math.Sqrt(rows)
		moved[3] *= 1 + 1/math.Sqrt(rows)
		here, there := excess(c.point), excess(moved)
		if !(math.Abs(here) < 1e-3 && math.Abs(there-here) < 1e-3) {
			t.Errorf("%s: the log density is off by %.2g, and its change by %.2g", name, here, there-here)
		}
	}
}

// A chain that starts far out needs a slope to climb, however the link is written.
func TestLinksStayFiniteFarOut(t *testing.T) {
	const csv = "y,x,g\n0,1000,1\n1,-3000,1\n1,2000,1\n0,-1000,1\n"
	for line, want := range map[string]float64{
		"y ~ bernoulli(inv_logit(b * x))":           -4000,
		"y ~ binomial(1, 1 / (exp(-b * x) + 1))":    -4000,
		"y * log(p) + (1 - y) * log(1 - p)":         -4000,
		"y ~ bernoulli(inv_logit(500 * [b, 0][g]))": -1000,
		"y ~ bernoulli(inv_logit(500 * b))":         -1000,
		"y ~ bernoulli(Phi(b * x / 100))":           math.Log(math.Erfc(10/math.Sqrt2)/2) + math.Log(math.Erfc(30/math.Sqrt2)/2),
	} {
		d := open(t, build(t, csv, fmt.Sprintf("parameters: {b: {}}\nlet: {p: inv_logit(b * x)}\ndensity: [%q]", line)), 0, 1)
		if got := evaluate(d, 1); !near(got, want, 1e-10) {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func near0(r *rand.Rand, _ float64) float64 { return r.NormFloat64() }

func far(r *rand.Rand, _ float64) float64 { return 1e8 + r.NormFloat64() }
