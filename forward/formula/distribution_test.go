package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/forward"
)

// An oracle is a law in the parameters a and b, with its log density from gonum or a closed form.
type oracle struct {
	law      string
	a, b     float64
	logProb  func(x float64) float64
	cdf      func(x float64) float64 // nil for counts
	excluded float64                 // a value outside the support, or NaN
}

type continuous interface {
	LogProb(float64) float64
	CDF(float64) float64
}

func of(law string, a, b float64, d continuous, excluded float64) oracle {
	return oracle{law, a, b, d.LogProb, d.CDF, excluded}
}

// half folds a law that is symmetric about 0.
type half struct{ whole continuous }

func (h half) LogProb(x float64) float64 { return math.Ln2 + h.whole.LogProb(x) }
func (h half) CDF(x float64) float64     { return 2*h.whole.CDF(x) - 1 }

func lgamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}

// failures is the law of the failures before r successes of probability p.
func failures(r, p float64) func(float64) float64 {
	return func(x float64) float64 {
		return lgamma(x+r) - lgamma(r) - lgamma(x+1) + r*math.Log(p) + x*math.Log(1-p)
	}
}

func oracles() []oracle {
	none, expit := math.NaN(), 1/(1+math.Exp(-0.7))
	logistic := distuv.Logistic{Mu: 1, S: 2}
	return []oracle{
		of("normal(a, b)", 1, 2, distuv.Normal{Mu: 1, Sigma: 2}, none),
		of("half_normal(a * b)", 1, 2, half{distuv.Normal{Sigma: 2}}, -1),
		of("half_cauchy(a * b)", 1, 2, half{distuv.StudentsT{Nu: 1, Sigma: 2}}, -1),
		of("chi_square(a * b)", 1.5, 2, distuv.ChiSquared{K: 3}, -1),
		{"mixture(a, std_normal(), normal(b, 1))", 0.3, 4, func(x float64) float64 {
			return math.Log(0.3*distuv.UnitNormal.Prob(x) + 0.7*distuv.UnitNormal.Prob(x-4))
		}, func(x float64) float64 { return 0.3*distuv.UnitNormal.CDF(x) + 0.7*distuv.UnitNormal.CDF(x-4) }, none},
		of("lognormal(a, b)", 1, 0.5, distuv.LogNormal{Mu: 1, Sigma: 0.5}, 0),
		of("student_t(a, -1, b)", 3.5, 2, distuv.StudentsT{Nu: 3.5, Mu: -1, Sigma: 2}, none),
		of("cauchy(a, b)", 1, 2, distuv.StudentsT{Nu: 1, Mu: 1, Sigma: 2}, none),
		of("laplace(a, b)", 1, 2, distuv.Laplace{Mu: 1, Scale: 2}, none),
		{"logistic(a, b)", 1, 2, func(x float64) float64 { return math.Log(logistic.Prob(x)) }, logistic.CDF, none},
		of("exponential(a * b)", 1.5, 2, distuv.Exponential{Rate: 3}, -1),
		of("gamma(a, b)", 2.5, 2, distuv.Gamma{Alpha: 2.5, Beta: 2}, -1),
		of("gamma(a, b)", 0.3, 2, distuv.Gamma{Alpha: 0.3, Beta: 2}, 0),
		of("inv_gamma(a, b)", 2.5, 2, distuv.InverseGamma{Alpha: 2.5, Beta: 2}, -1),
		of("weibull(a, b)", 1.5, 2, distuv.Weibull{K: 1.5, Lambda: 2}, -1),
		of("beta(a, b)", 0.7, 3, distuv.Beta{Alpha: 0.7, Beta: 3}, 1.5),
		of("uniform(a, b)", -1, 3, distuv.Uniform{Min: -1, Max: 3}, 4),
		{"bernoulli(a * b)", 0.6, 0.5, distuv.Bernoulli{P: 0.3}.LogProb, nil, 2},
		{"bernoulli_logit(a + b)", 0.2, 0.5, distuv.Bernoulli{P: expit}.LogProb, nil, 0.5},
		{"binomial(200, a * b)", 0.6, 0.5, distuv.Binomial{N: 200, P: 0.3}.LogProb, nil, 201},
		{"binomial_logit(9, a + b)", 0.2, 0.5, distuv.Binomial{N: 9, P: expit}.LogProb, nil, -1},
		{"beta_binomial(30, a, b)", 2.5, 9, func(x float64) float64 {
			return combin.LogGeneralizedBinomial(30, x) + lgamma(x+2.5) + lgamma(39-x) - lgamma(41.5) + lgamma(11.5) - lgamma(2.5) - lgamma(9)
		}, nil, 31},
		{"poisson(a * b)", 1.5, 2, distuv.Poisson{Lambda: 3}.LogProb, nil, 1.5},
		{"poisson_log(a + b)", 2, 3, distuv.Poisson{Lambda: math.Exp(5)}.LogProb, nil, -1},
		{"negative_binomial(a, b)", 2.5, 0.25, failures(2.5, 0.2), nil, -1},
		{"negative_binomial_2(a, b)", 10, 2.5, failures(2.5, 0.2), nil, -1},
		{"negative_binomial_2_log(a, b)", math.Log(10), 2.5, failures(2.5, 0.2), nil, -1},
		{"categorical([a, b, 1 - a - b])", 0.2, 0.5, func(x float64) float64 { return math.Log([]float64{0, 0.2, 0.5, 0.3}[int(x)]) }, nil, 4},
		{"categorical_logit([0, a, b])", math.Log(2), math.Log(5), func(x float64) float64 { return math.Log([]float64{0, 1, 2, 5}[int(x)] / 8) }, nil, 4},
		{"ordered_logistic(a + b, [0, 2, 3])", 0.5, 1.5, func(x float64) float64 {
			cuts, noise := []float64{math.Inf(-1), math.Inf(-1), 0, 2, 3, math.Inf(1)}, distuv.Logistic{Mu: 2, S: 1}
			return math.Log(noise.CDF(cuts[int(x)+1]) - noise.CDF(cuts[int(x)]))
		}, nil, 5},
		{"mixture([a, 1 - a], point_mass(0), poisson(b))", 0.3, 4, func(x float64) float64 {
			return math.Log(0.3*max(1-x, 0) + 0.7*distuv.Poisson{Lambda: 4}.Prob(x))
		}, nil, -1},
	}
}

func (o oracle) model() string {
	return fmt.Sprintf("parameters: {a: {}, b: {}}\ndensity: ['x ~ %s']", o.law)
}

func (o oracle) draws(t *testing.T, rows int) []float64 {
	t.Helper()
	target := build(t, "", fmt.Sprintf("%s\nrows: %d\nsimulate: x\ntruth: {a: %v, b: %v}", o.model(), rows, o.a, o.b))
	return open(t, target, 0, 1).simulated["x"].Flat()
}

// distance is Kolmogorov's statistic, times the root of the sample size.
func (o oracle) distance(draws []float64) (largest float64) {
	draws = slices.Sorted(slices.Values(draws))
	below, next := 0.0, 0.0
	for _, x := range slices.Compact(slices.Clone(draws)) {
		if o.cdf != nil {
			below = o.cdf(x)
		}
		for ; o.cdf == nil && next <= x; next++ {
			below += math.Exp(o.logProb(next))
		}
		at, _ := slices.BinarySearch(draws, math.Nextafter(x, math.Inf(1)))
		largest = max(largest, math.Abs(float64(at)/float64(len(draws))-below))
	}
	return largest * math.Sqrt(float64(len(draws)))
}

func TestDensitiesMatchTheirOracles(t *testing.T) {
	for _, o := range oracles() {
		for _, rows := range []int{1, 3, 50} {
			draws, want := o.draws(t, rows), 0.0
			for _, x := range draws {
				want += o.logProb(x)
			}
			_, csv := table("x", rows, func(_ *rand.Rand, row int) []float64 { return draws[row : row+1] })
			if got := evaluate(open(t, build(t, csv, o.model()), 0, 1), o.a, o.b); !near(got, want, 1e-12) {
				t.Errorf("%s on %d rows: %v, want %v", o.law, rows, got, want)
			}
		}
	}
}

func TestDrawsFollowTheirOracles(t *testing.T) {
	const critical = 1.95 // exceeded once in 1000
	for _, o := range oracles() {
		if d := o.distance(o.draws(t, 10_000)); !(d < critical) {
			t.Errorf("%s: Kolmogorov's statistic is %.2f", o.law, d)
		}
		o.a *= 1.25
		o.b *= 1.25
		if d := o.distance(o.draws(t, 10_000)); d < critical {
			t.Errorf("%s: draws at the wrong truth pass too", o.law)
		}
	}
}

func TestValuesOutsideTheSupportAreRefusedOrImpossible(t *testing.T) {
	for _, o := range oracles() {
		if math.IsNaN(o.excluded) {
			continue
		}
		target, err := read(withData(t, fmt.Sprintf("x\n%v\n", o.excluded)), o.model()+"\ndata: d.csv")
		if err == nil && !math.IsInf(evaluate(open(t, target, 0, 1), o.a, o.b), -1) || err != nil && !strings.Contains(err.Error(), `d.csv:2:1: row 1, column "x"`) {
			t.Errorf("%s at %v: %v", o.law, o.excluded, err)
		}
	}
}

func TestParametersOutsideADomainHaveNoDensity(t *testing.T) {
	for line, p := range map[string]float64{
		"p ~ exponential(1)": -1, "p ~ gamma(1, 1)": -1, "p ~ beta(1, 1)": 1.5, "p ~ uniform(0, 1)": 2, "3 ~ binomial(3, p)": 1.5,
		"0 ~ poisson(p)": -1, "1 ~ normal(0, p)": -1, "p < 3": 4, "1 ~ mixture([p, 1 - p], normal(0, 1), normal(1, 1))": 1.1,
	} {
		d := open(t, build(t, "", fmt.Sprintf("parameters: {p: {}}\ndensity: [%q]", line)), 0, 1)
		if inside, outside := evaluate(d, 0.5), evaluate(d, p); math.IsInf(inside, 0) || math.IsNaN(inside) || !math.IsInf(outside, -1) {
			t.Errorf("%s: %v inside and %v outside", line, inside, outside)
		}
	}
}

func TestCertainOutcomesHaveProbabilityOne(t *testing.T) {
	d := open(t, build(t, "x,n\n0,3\n0,4", "parameters: {p: {}}\ndensity: ['x ~ binomial(n, p)', 'n ~ binomial(n, 1 - p)', 'x ~ poisson(p * n)']"), 0, 1)
	if got := evaluate(d, 0); !near(got, 0, 1e-13) {
		t.Errorf("got %v", got)
	}
}

func TestBetaBinomialTendsToTheBinomial(t *testing.T) {
	d := open(t, build(t, "", "parameters: {s: {}}\ndensity: ['7 ~ beta_binomial(17, 0.6 * s, 0.4 * s)']"), 0, 1)
	for _, s := range []float64{1e13, 1e15, 1e30} {
		if got, want := evaluate(d, s), (distuv.Binomial{N: 17, P: 0.6}).LogProb(7); !near(got, want, 1e-11) {
			t.Errorf("with shapes near %g: %v, want %v", s, got, want)
		}
	}
}

func TestDirichlet(t *testing.T) {
	d := open(t, build(t, "", "parameters: {w: {size: 3, simplex: true}}\ndensity: ['w ~ dirichlet([0.5, 2, 3])', 'w ~ dirichlet(2)']"), 0, 1)
	w := []float64{0.2, 0.3, 0.5}
	want := distmv.NewDirichlet([]float64{0.5, 2, 3}, nil).LogProb(w) + distmv.NewDirichlet([]float64{2, 2, 2}, nil).LogProb(w)
	if got := evaluate(d, w...); !near(got, want, 1e-13) {
		t.Errorf("got %v, want %v", got, want)
	}
	drawn := open(t, build(t, "", "parameters: {a: {}}\ndensity: ['w ~ dirichlet([a, 2, 3])']\nrows: 3\nsimulate: w\ntruth: {a: 0.5}"), 0, 2000).simulated["w"]
	for i, alpha := range []float64{0.5, 2, 3} {
		if d := stat.Mean(drawn.Row(i), nil) - alpha/5.5; math.Abs(d) > 0.015 {
			t.Errorf("the mean of entry %d is off by %v", i+1, d)
		}
	}
}

func TestALineBoundsItsParameter(t *testing.T) {
	target := build(t, "", `
parameters: {a: {}, b: {upper: 70}, p: {size: 2}, s: {}, u: {}, m: {}, e: {}, vague: {upper: -1}}
density: ["a ~ uniform(50, 20 * scale)", "b ~ uniform(50, 100)", "p ~ beta(2, 2)", "s ~ gamma(2, 1)", "u ~ uniform(0, a)",
  "m ~ mixture(0.5, exponential(1), normal(0, 1))", "1 - e ~ gamma(1, 1)", "vague ~ uniform(-1000, 1000)"]`)
	var got []string
	for row := range len(target.Variables()) {
		got = append(got, fmt.Sprint(forward.SpaceOf(target).Bounds(row)))
	}
	if want := "50 100, 50 70, 0 1, 0 1, 0 +Inf, 0 +Inf, -Inf +Inf, -Inf +Inf, -Inf -1"; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}
