package stages

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// With mu ~ normal(0, 2) and y ~ normal(mu, 1), each row's law given the others is normal.
func TestLOOIsExactLeaveOneOutOnAConjugateModel(t *testing.T) {
	y := []float64{0.3, 1.9, -0.4, 1.1, 2.6, 0.8, 1.4, -0.1}
	var exact []float64
	for _, left := range y {
		precision := 0.25 + float64(len(y)-1)
		exact = append(exact, distuv.Normal{Mu: (floats.Sum(y) - left) / precision, Sigma: math.Sqrt(1 + 1/precision)}.LogProb(left))
	}
	model := "{kind: formula, parameters: {mu: {}}, let: {y: %s}, density: ['mu ~ normal(0, 2)', '%s ~ normal(mu, %d)']}"
	list := strings.ReplaceAll(fmt.Sprint(y), " ", ", ")
	r := runStages(t, fmt.Sprintf("right: {kind: targets, model: "+model+"}\nwide: {kind: targets, model: "+model+"}\nother: {kind: targets, model: "+model+"}\n", list, "y", 1, list, "y", 3, list, "2 * y", 1)+
		"sample: {from: [right, wide, other], iterations: 8000, search: 200}\nmetrics: {from: sample, measure: [loo]}")
	if got := r.rows("metrics_loo_rows").where(row{"target": "right"}).numbers("loo"); !floats.EqualApprox(got, exact, 0.01) {
		t.Errorf("the rows have %.3f, want %.3f", got, exact)
	}
	totals := r.rows("metrics_loo")
	loo, effective := totals.numbers("loo"), totals.numbers("p_loo")
	// The control is the density of rows that were not left out.
	if want := floats.Sum(exact); math.Abs(loo[0]-want) > 0.05 || math.Abs(loo[0]+effective[0]-want) < 0.5 {
		t.Errorf("loo is %v and p_loo %v, want %v", loo[0], effective[0], want)
	}
	near(t, "the metric", r.rows("metrics").numbers("value"), loo...)
	near(t, "the differences", totals.numbers("difference"), 0, loo[1]-loo[0], math.NaN())
	if r.summary.Warnings.Count != 0 || r.summary.Notes.Count != 1 {
		t.Errorf("the warnings are %v, and the notes %v", r.summary.Warnings, r.summary.Notes)
	}
}

func TestLOOWarnsOfARowThatDecidesItsOwnParameter(t *testing.T) {
	r := runStages(t, `
targets: {model: {kind: formula, parameters: {mu: {size: 3}}, let: {y: [1, 2, 3]}, density: ["mu ~ normal(0, 100)", "y ~ normal(mu, 1)"]}}
sample: {from: targets, iterations: 3000, search: 200}
metrics: {from: sample, measure: [loo]}`)
	if warnings := fmt.Sprint(r.summary.Warnings); !strings.Contains(warnings, "loo is unreliable") {
		t.Errorf("the warnings are %s", warnings)
	}
}

// With flat priors on the line and on log sigma, a predictive interval holds a new observation at exactly its rate.
func TestPredictiveIntervalsCoverAtTheirRate(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "design.csv", "x\n1\n2\n3\n4\n5\n6\n7\n8\n")
	writeFile(t, dir, "new.csv", "x\n11\n")
	r := runIn(t, dir, `
targets:
  model:
    {kind: formula, data: design.csv, predict: new.csv, simulate: [y], parameters: {a: {}, b: {}, log_sd: {}}, truth: {a: 1, b: 2, log_sd: 0},
     density: ["y ~ normal(a + b * (x - mean(x)), exp(log_sd))"]}
sample: {from: targets, replicates: 400, iterations: 3000, burn_in: 200, starts: [[1, 2, 0]], samplers: {rwm: {covariance: [0.25, 0.05, 0.15]}}}`)
	predictions, truth := r.rows("sample_predictions"), distuv.Normal{Mu: 1 + 2*(11-4.5), Sigma: 1}
	coverage := func(lower, upper []float64) (rate, mcse float64) {
		shares := make([]float64, len(lower))
		for i := range shares {
			shares[i] = truth.CDF(upper[i]) - truth.CDF(lower[i])
		}
		rate, sd := stat.MeanStdDev(shares, nil)
		return rate, stat.StdErr(sd, float64(len(shares)))
	}
	for _, c := range []struct {
		lower, upper string
		rate         float64
	}{{"q025", "q975", 0.95}, {"q25", "q75", 0.5}} {
		rate, mcse := coverage(predictions.numbers(c.lower), predictions.numbers(c.upper))
		if t.Logf("from %s to %s: %.3f ± %.3f", c.lower, c.upper, rate, mcse); !(math.Abs(rate-c.rate) < 3*mcse) {
			t.Errorf("the coverage should be %v", c.rate)
		}
	}
	// The control has the true noise, but leaves out what is not known of the line.
	lower, upper := predictions.numbers("mean"), predictions.numbers("mean")
	floats.AddConst(-1.96, lower)
	floats.AddConst(1.96, upper)
	if rate, mcse := coverage(lower, upper); math.Abs(rate-0.95) < 3*mcse {
		t.Errorf("intervals that are too narrow pass, with %v", rate)
	}
}

func TestAFitChecksItsDataUnlessACaseValueIsInTheWay(t *testing.T) {
	for name, rows := range map[string]int{"n": 3, "x": 0} {
		r := runStages(t, fmt.Sprintf(`
targets: {grid: {%s: [1]}, model: {kind: formula, parameters: {mu: {}}, let: {y: [1, 2, 3]}, density: ["y ~ normal(mu, 1)"]}}
sample: {from: targets, replicates: 9, iterations: 1000, search: 100}`, name))
		if _, err := r.Read("sample_checks"); rows == 0 {
			if err == nil {
				t.Error("the checks have two columns named x")
			}
			continue
		}
		checks := r.rows("sample_checks")
		near(t, "the observations", checks.numbers("observed"), 1, 2, 3)
		if mean, sd := checks.numbers("mean")[0], checks.numbers("sd")[0]; math.Abs(mean-2) > 0.15 || math.Abs(sd-math.Sqrt(4.0/3)) > 0.1 {
			t.Errorf("the replicated data have the mean %v and the sd %v", mean, sd)
		}
	}
}
