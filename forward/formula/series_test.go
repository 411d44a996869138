package formula

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// atOddPoint returns the log density of some lines on someData.
func atOddPoint(t *testing.T, lets string, lines ...string) float64 {
	t.Helper()
	_, csv := someData(45)
	target := build(t, csv, fmt.Sprintf("%slet: {%s}\ndensity: ['%s']", someParameters, lets, strings.Join(lines, "', '")))
	checkGradient(t, lines[0], target, oddPoint, 4, 9)
	return evaluate(open(t, target, 0, 1), oddPoint...)
}

func TestAScanIsItsLoop(t *testing.T) {
	data, _ := someData(45)
	// This is the Kalman filter of a level with a drift.
	v, p, s := oddPoint[:3], oddPoint[3], oddPoint[4]
	mean, variance, want := v[0], s, 0.0
	for _, row := range data {
		gain := (variance + p) / (variance + p + s*s)
		mean += v[1]*row[colX] + gain*(row[colY]-mean)
		variance = (1 - gain) * (variance + p)
		want += math.Sin(mean) * variance * row[colU]
	}
	lets := "gain: (w + p) / (w + p + s^2), both: 'scan([m, w], [v[1], s], [m + v[2] * x + gain * (y - m), (1 - gain) * (w + p)])'"
	if got := atOddPoint(t, lets, "sin(both[1]) * both[2] * u"); !near(got, want, 1e-13) {
		t.Errorf("the filter gives %v, want %v", got, want)
	}
	for scan, same := range map[string]string{
		"scan(h, 0, v[g] * x + p * h) * u":                "recurrence(v[g] * x, p) * u",
		"scan(h, s, h * sum(exp(v * p + 0 * h)), 4)":      "s * sum(exp(v * p))^(1..4)",
		"scan([a, b], [p, s], [b, a], 5)[1] * (1..5)":     "9 * s + 6 * p",
		"scan(h, p, h + s * x[2:], length(x) - 1) * v[1]": "(p + s * cumsum(x[2:])) * v[1]",
	} {
		if got, want := atOddPoint(t, "", scan), atOddPoint(t, "", same); !near(got, want, 1e-13) {
			t.Errorf("%s is %v, want %v", scan, got, want)
		}
	}
}

func TestAnHMMByGroupsIsTheSumOverItsSequences(t *testing.T) {
	const law = "hmm([[1 - p, p], [s, 1 - s]], normal(v[1], 1), normal(v[3], s))"
	// The sequences are interleaved, and have 20, 17, 7 and 1 rows.
	const lets = "row: 1..45, id: 'row > 44 ? 9 : row > 37 ? 2 : row > 34 or row % 2 == 0'"
	want := atOddPoint(t, "", "y[concat(2 * (1..17), 35..37)] ~ "+law, "y[2 * (1..17) - 1] ~ "+law, "y[38:44] ~ "+law, "y[45] ~ "+law)
	if got := atOddPoint(t, lets, "y ~ by(id, "+law+")"); !near(got, want, 1e-13) {
		t.Errorf("the density is %v, want %v", got, want)
	}
	if whole := atOddPoint(t, "", "y ~ "+law); near(whole, want, 1e-4) {
		t.Error("one sequence gives the same")
	}
}

func TestEachSimulatedSequenceStartsAfresh(t *testing.T) {
	target := build(t, "", "parameters: {p: {}}\ntruth: {p: 0}\nsimulate: [y]\nrows: 5\n"+
		"density: [p ~ std_normal(), 'y ~ by([1, 1, 2, 1, 2], hmm_from([1, 0], [[0, 1], [0, 1]], point_mass(3), point_mass(4)))']")
	if got := fmt.Sprint(open(t, target, 0, 1).simulated["y"].Flat()); got != "[3 4 3 4 4]" {
		t.Errorf("the series is %s", got)
	}
}

func TestGradientsOfTails(t *testing.T) {
	for _, law := range []string{
		"normal(v[g], s)", "half_normal(s)", "lognormal(v[g], s)", "cauchy(v[g], s)", "half_cauchy(s)", "student_t(9 * p, v[g], s)", "laplace(v[g], s)",
		"logistic(v[g], s)", "exponential(s)", "gamma(9 * p, s)", "gamma(k + 2, s)", "chi_square(s)", "inv_gamma(p, s)", "weibull(s, p)", "beta(s, 9 * p)",
		"uniform(-9 * s, 20 * s)", "binomial(20, p)", "binomial_logit(20, v[g])", "poisson(4 * s * u)", "negative_binomial(s, p)", "negative_binomial_2_log(v[g], 9 * s)",
	} {
		at := "u * p"
		if strings.Contains(law, "binomial") || strings.Contains(law, "poisson") {
			at = "k"
		}
		atOddPoint(t, "", fmt.Sprintf("x > 0 ? log_cdf(%s, %s) : log_ccdf(%[1]s, %[2]s)", at, law))
	}
	// Some of these ends are outside the support, or infinite.
	atOddPoint(t, "", "log_diff_exp(log_cdf(k > 3 ? inf : k + 1, gamma(9 * p, s)), log_cdf(k - 1, gamma(9 * p, s)))")
}

func TestMistakesInSeriesAndTails(t *testing.T) {
	_, csv := someData(45)
	for line, want := range map[string]string{
		"scan(p, 0, p + x)":                       "a new name is needed",
		"scan(h, 0, h + x[2:])":                   "a fourth argument",
		"scan([a, b], 0, [b, a])":                 "one number for each of its 2 names",
		"y ~ by(g, normal(p, s))":                 "by takes an hmm",
		"y ~ by(g[2:], hmm([[1]], normal(p, s)))": "a group for each row",
		"log_cdf(k, beta_binomial(9, p, s))":      "has no log_cdf",
		"log_ccdf(y, normal(p, -1))":              "must be above 0",
		"normal_lcdf(y | p, s)":                   "write log_cdf(y, normal(mu, sigma))",
		"gamma_below(p, s)":                       "unknown function",
	} {
		_, err := read(withData(t, csv), fmt.Sprintf("%sdata: d.csv\ndensity: [%q]", someParameters, line))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", line, err, want)
		}
	}
}
