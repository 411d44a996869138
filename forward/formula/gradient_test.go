package formula

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/lanes"
)

// oddPoint lies on no kink of the formulas here.
var oddPoint = []float64{-1.0713, 0.5327, 1.6931, 0.3119, 0.8243}

func gradientAt(d *density, point []float64) []float64 {
	gradient := lanes.NewMat(len(point), 1)
	if err := d.Gradient(nil, gradient, lanes.Repeat(point, 1)); err != nil {
		panic(err)
	}
	return gradient.Flat()
}

// againstDifferences compares a gradient with central differences. Of a few steps, one must agree.
func againstDifferences(d *density, point, gradient []float64) error {
	size := math.Abs(evaluate(d, point...))
	for i, got := range gradient {
		var want float64
		agrees := func(step float64) bool {
			up, down := slices.Clone(point), slices.Clone(point)
			up[i], down[i] = up[i]+step, down[i]-step
			want = (evaluate(d, up...) - evaluate(d, down...)) / (up[i] - down[i])
			// At the edge of a support there is no difference to compare with.
			return math.Abs(got-want) <= 1e-6*math.Abs(want)+1e-14*(1+size)/step || math.IsNaN(want-want)
		}
		if !slices.ContainsFunc([]float64{1e-7, 1e-4, 1e-6, 1e-5}, agrees) {
			return fmt.Errorf("derivative %d is %v, but differences give %v", i+1, got, want)
		}
	}
	return nil
}

func sameNumbers(x, y []float64) bool {
	return slices.EqualFunc(x, y, func(a, b float64) bool {
		return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
	})
}

// checkGradient holds a target's gradient to differences. In the last lane of blocks of the
// given widths, it and the log density must have the same bits as in a single lane.
func checkGradient(t *testing.T, name string, target forward.Target, point []float64, widths ...int) {
	t.Helper()
	if !forward.TraitsOf(target).Gradient {
		t.Fatalf("%s has no gradient", name)
	}
	checkDensityGradient(t, name, func(width int) *density { return open(t, target, 64-width, width) }, point, widths...)
}

func checkDensityGradient(t *testing.T, name string, open func(width int) *density, point []float64, widths ...int) {
	t.Helper()
	single := open(1)
	want := gradientAt(single, point)
	if err := againstDifferences(single, point, want); err != nil {
		t.Errorf("%s: %v", name, err)
	}
	for _, width := range widths {
		x, gradient, logDensity := lanes.NewMat(len(point), width), lanes.NewMat(len(point), width), lanes.NewVec(width, 0)
		d := open(width)
		x.Flat().Fill(math.NaN())
		_ = d.Gradient(logDensity, gradient, x)
		x.SetColumn(width-1, point)
		_ = d.Gradient(logDensity, gradient, x)
		if got, want := gradient.Column(logDensity[width-1:], width-1), append([]float64{evaluate(single, point...)}, want...); !sameNumbers(got, want) {
			t.Errorf("%s: the density and gradient are %v in %d lanes, but %v in one", name, got, width, want)
		}
	}
}

func TestDifferencesCatchAWrongGradient(t *testing.T) {
	_, csv := someData(45)
	d := open(t, build(t, csv, someParameters+"density: ['y ~ cauchy(v[g] + p * x, s)']"), 0, 1)
	for i := range oddPoint {
		gradient := gradientAt(d, oddPoint)
		if gradient[i] *= 1.0001; againstDifferences(d, oddPoint, gradient) == nil {
			t.Errorf("an error of 0.01%% in derivative %d passes", i+1)
		}
	}
}

func TestGradientsOfModels(t *testing.T) {
	lines := []string{
		hiddenLine,
		"y ~ hmm_from([p, 1 - p, 0], [[1 - p, p, 0], [0, p, 1 - p], [0, 0, 1]], normal(v, s))",
		// Most densities are too small for a double, so the filter works in logs.
		"y ~ hmm_from([1, 0], [[1 - p, p], [0, 1]], normal(v[1], s / 40), normal(v[2], s / 30))",
		"u * log_density(y, hmm([[1 - p, p], [s / 2, 1 - s / 2]], normal(v[1], 1), exponential(v[3])))",
		"k > 2 ~ bernoulli_logit(p + dot([x, u, x * u, y, k, g, x^2, u^2, y * x], concat(v, v * s, v^2)))",
		"k ~ poisson_log(v[g] / 4 + p * x + s * u + v[1] * y + v[2] * x * u + v[3] * y * u)",
		"y ~ normal(dot([x, u, x * u, k, g], concat(v * s / sqrt(1 + v^2), p, 2)), s)",
		"y ~ normal(dot([1, x, u, x * u, k, g, x^2, u^2, k * x], concat(v, v * p, v^2)), s)",
		"y[2:] ~ normal((v[g] * x + p * u)[g][2:] + diff(cumsum(s * x)), 1 + sum(v[2:]^2) + v[1]^2 + sum(exp(v[:2])))",
		"y ~ normal(recurrence(v[g] * x, p * u / 2), exp(cumsum(s * x) / 99))",
		"log_sum_exp(v[g] * x) - max(x * s - p * u) + min(v) + sd(p * x + v[g])",
		"[y, x] ~ multi_normal([v[1], v[2]], [[s, p], [p, v[3]]])",
		"softmax(v) * (1 + 0 * [1, 2, 3]) ~ dirichlet([p, s, 2])",
		"p * x % s + (p > 0.2 ? v[1] : v[2]) + kernel_regression(y, x, p, s)",
		// Rows that the density does not use are infinite or NaN.
		"x * s > 0 ? sqrt(x * s) + log(x * p) : v[1] / (x * p < 0)",
		"sqrt(k * s) + (k / s)^p + 1 / (1 + (s / k)^p) + sqrt(max(x * p, 0)) + exp(p * log(k / s))",
		"k ~ poisson(k * s)",
		"y ~ normal(inv_logit(2000 * s * x) + exp(-v[2] * exp(1000 * p * x)) + 1 / cosh(900 * s * u) + 1 / (1 + (u * 9)^(400 * s)), 1)",
		"sum(sqrt(v)[[2, 3, 3, 2, 2, 3, 3]]) + lbeta(s, 0.8243) + lbeta(p + 0.5124, s)",
	}
	for _, w := range twins {
		lines = append(lines, w.density)
	}
	for _, rows := range []int{7, 300} {
		_, csv := someData(rows)
		for _, line := range lines {
			target := build(t, csv, fmt.Sprintf("%sdensity: [%q]", someParameters, line))
			if math.IsInf(evaluate(open(t, target, 0, 1), oddPoint...), 0) {
				t.Fatalf("%s has no density", line)
			}
			checkGradient(t, line, target, oddPoint, 4, 9, 64)
		}
	}
}

func TestGradientsOfEstimatesAndSimulatedData(t *testing.T) {
	_, csv := someData(50)
	for _, line := range []string{hiddenLine, "y ~ normal(v[1] + v[2] * x, s)", "y ~ cauchy(v[g], s)"} {
		target := build(t, csv, fmt.Sprintf("%sdensity: [%q]\nsimulate: y\ntruth: {v: 1, p: 0.5, s: 2}", someParameters, line))
		checkGradient(t, line, target, oddPoint, 4, 9)
		checkDensityGradient(t, line+" in a window", func(width int) *density {
			estimate, err := open(t, target, 64-width, width).Estimate(33, 7)
			if err != nil {
				t.Fatal(err)
			}
			return estimate.(*density)
		}, oddPoint, 4)
	}
}

func TestGradientsOfEveryDistribution(t *testing.T) {
	for _, o := range oracles() {
		var csv strings.Builder
		csv.WriteString("x")
		for _, x := range o.draws(t, 20) {
			fmt.Fprintf(&csv, "\n%.17e", x)
		}
		checkGradient(t, o.law, build(t, csv.String(), o.model()), []float64{o.a, o.b}, 4)
	}
}

func TestGradientsOfEveryFunction(t *testing.T) {
	for name, f := range expression.Functions {
		call := name + "(" + strings.Join([]string{"a", "b", "c", "d"}[:len(f.Arguments)], ", ") + ")"
		target := build(t, "", fmt.Sprintf("parameters: {a: {}, b: {}, c: {}, d: {}}\ndensity: [%q, 0 * (a + b + c + d)]", call))
		for _, a := range []float64{-31.3, -2.2, -0.3, 0.01, 0.4, 1.7, 7.9, 8.1, 33.3} {
			for _, b := range []float64{0.2, 3.1, 20.7} {
				outside := a < 0 && slices.Contains([]string{"log_rising_factorial", "lbeta", "lchoose"}, name)
				if point := []float64{a, b, 0.7, 1.3}; !outside && !math.IsNaN(evaluate(open(t, target, 0, 1), point...)) {
					checkGradient(t, fmt.Sprint(call, " at ", point), target, point)
				}
			}
		}
	}
}

func TestDerivativesKeepTheirDigitsInTheTails(t *testing.T) {
	for _, c := range []struct {
		line    string
		a, want float64
	}{
		{"log_Phi(a)", -1e9, 1e9}, {"log_rising_factorial(a, 3)", 1e15, 3e-15}, {"log1p_exp(a)", -500, math.Exp(-500)},
		{"lgamma(a)", 1, -0.5772156649015329}, {"lgamma(a)", 1e-100, -1e100}, {"expm1(a)", -100, math.Exp(-100)}, {"tanh(a)", 0, 1},
	} {
		d := open(t, build(t, "", fmt.Sprintf("parameters: {a: {}}\ndensity: [%q]", c.line)), 0, 1)
		if got := gradientAt(d, []float64{c.a})[0]; !near(got/c.want, 1, 1e-12) {
			t.Errorf("%s at %v has the derivative %v, want %v", c.line, c.a, got, c.want)
		}
	}
}

// randomExpressions yields formulas of the forms that the graph rewrites.
func randomExpressions(t testing.TB, count, rows int) iter.Seq2[string, forward.Target] {
	data, csv := someData(rows)
	folder, leaves, random := withData(t, csv), someLeaves(data, oddPoint), rand.New(rand.NewPCG(7, 8))
	return func(yield func(string, forward.Target) bool) {
		for range count {
			text := grow(random, leaves, 1+random.IntN(4)).text
			third := []string{"0", "p * atan(e)"}[random.IntN(2)]
			target, err := read(folder, fmt.Sprintf("%sdata: d.csv\nlet: {e: %q}\ndensity: [e, e^2, %s]", someParameters, text+" - y", third))
			if err != nil {
				t.Fatal(err)
			}
			if !yield(text+", "+third, target) {
				return
			}
		}
	}
}

// randomLines yields formulas of any functions and distributions that depend on a parameter, and have a modest density at oddPoint.
func randomLines(t testing.TB, count, rows int) iter.Seq2[string, forward.Target] {
	folder, functions, laws := fuzzFolder(t, rows), slices.Sorted(maps.Keys(functions)), slices.Sorted(maps.Keys(laws))
	random, choices := rand.NewChaCha8([32]byte{1}), make([]byte, 40)
	return func(yield func(string, forward.Target) bool) {
		for count > 0 {
			_, _ = random.Read(choices)
			g := grammar{choices, functions, laws}
			line := g.expression()
			if g.choose(3) > 0 {
				line = "log_density(" + line + ", " + g.law() + ")"
			}
			target, err := read(folder, fmt.Sprintf("%sdata: d.csv\nlet: {b: 'v[g] * x + s'}\ndensity: [%q]", someParameters, line))
			if err != nil || forward.TraitsOf(target).Seconds == 0 || strings.Contains(line, "1e300") ||
				!(math.Abs(evaluate(open(t, target, 0, 1), oddPoint...)) < 1e9) {
				continue
			}
			if count--; !yield(line, target) {
				return
			}
		}
	}
}

func TestGradientsOfRandomFormulas(t *testing.T) {
	for text, target := range randomExpressions(t, 400, 45) {
		checkGradient(t, text, target, oddPoint, 4)
	}
	for text, target := range randomLines(t, 300, 20) {
		checkGradient(t, text, target, oddPoint, 4)
	}
}

func TestJumpsAreNoticed(t *testing.T) {
	_, csv := someData(10)
	for line, jumps := range map[string]bool{
		"y ~ normal(x < p ? v[1] : v[2], s)": true, "y ~ normal(round(s), 1)": true, "y ~ normal(s % 2, 1)": true, "v[1] < v[2]": true,
		"u ~ uniform(0, s)": true, "u - p ~ exponential(s)": true,
		"y ~ normal(x < 0 ? v[1] : v[2], s)": false, "y ~ laplace(tanh(p * x), s)": false, "s ~ uniform(0, 5)": false, "v ~ exponential(s)": false,
		"y ~ normal(0, s + p * x)": false, "k ~ binomial(9, p)": false, hiddenLine: false,
	} {
		target := build(t, csv, fmt.Sprintf("%sdensity: [%q]\nderived: {high: s > 1}", someParameters, line))
		if got := forward.TraitsOf(target).Jumps; got != jumps {
			t.Errorf("%s: Jumps is %v", line, got)
		}
	}
}
