package stages

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/pipeline"
)

func init() {
	// It is beta(1, 0.01), as a function that cannot be given logs.
	forward.Register("test_against_one", "", func() forward.Model {
		return &forward.Func{
			Parameters: forward.Parameters{{Name: "p", Value: forward.Parameter{Lower: new(0.0), Upper: new(1.0)}}},
			LogDensity: func(x []float64) float64 { return -0.99 * math.Log1p(-x[0]) },
		}
	})
}

func fitOf(model, settings string) string {
	return fmt.Sprintf("targets: {model: %s}\nsample: {from: targets, %s}", model, settings)
}

func formulaOf(parameters string, lines ...string) string {
	return fmt.Sprintf(`{kind: formula, parameters: {%s}, density: ["%s"]}`, parameters, strings.Join(lines, `", "`))
}

// missBy returns how far the posterior mean of a fit's first variable is from the true one, in true sds.
func missBy(r testRun, mean, sd float64) float64 {
	return math.Abs(r.rows("sample_posterior").numbers("mean")[0]-mean) / sd
}

func TestAFitSearchesFromThePrior(t *testing.T) {
	// The needle at 5,030 has nearly all the mass, and lies 1.5 prior sds from the prior's mean.
	needle := formulaOf("x: {}", "x ~ normal(5000, 20)", "30 * exp(-((x - 5030) / 0.02)^2)")
	if miss := missBy(runStages(t, fitOf(needle, "")), 5030, 0.003); miss > 0.2 {
		t.Errorf("the mean is off by %.2f sd", miss)
	}
}

func TestAFitKeepsMassThatRoundsOntoABound(t *testing.T) {
	// 70% of beta(1, 0.01) lies within 1e-16 of 1. Without that, the mean would be 0.968.
	if miss := missBy(runStages(t, fitOf(formulaOf("p: {}", "p ~ beta(1, 0.01)"), "iterations: 20000")), 1/1.01, 0.07); miss > 0.1 {
		t.Errorf("the mean is off by %.2f sd", miss)
	}
}

func TestAFitFailsWhereItsAnswerWouldBeWrong(t *testing.T) {
	for model, want := range map[string]string{
		"test_against_one":                                  "can no longer tell a parameter from its bound",
		formulaOf("s: {lower: 0}", "-log(s) - s"):           "may be improper",
		formulaOf("a: {}, b: {}", "1 ~ normal(a * b, 0.1)"): "the mass never ends",
		formulaOf("x: {size: 6}, mu: {}, tau: {lower: 0}", "-log(tau)", "x ~ normal(mu, tau)", "[14, 3, -6, 9, 0, 5] ~ normal(x, 10)"): "may be improper",
		formulaOf("a: {}, b: {}", "1 ~ normal(a + b, 1)"):                              "may be improper",
		formulaOf("p: {lower: 0, upper: 1}", "-log(p) - log1m(p)", "1 ~ bernoulli(p)"): "may be improper",
	} {
		dir := t.TempDir()
		summary := must(run.Run(t.Context(), filepath.Join(dir, "out"), must(must(planText(dir, fitOf(model, "")))(t).Work("", ""))(t), run.Options{}))(t)
		if told := fmt.Sprint(summary.Failures.First); !strings.Contains(told, want) {
			t.Errorf("%s: got %s, want a failure with %q", model, told, want)
		}
	}
}

func TestAFitsReplicateIsTheSameBesideAnyOthers(t *testing.T) {
	model := formulaOf("tau: {lower: 0}, x: {size: 3}", "tau ~ half_normal(1)", "x ~ normal(0, tau)")
	first := func(replicates int) rowList {
		return runStages(t, fitOf(model, fmt.Sprintf("iterations: 400, search: 8000, replicates: %d", replicates))).rows("sample_posterior").where(row{"replicate": 0})
	}
	if alone, beside := first(1), first(5); len(alone) != 4 || !reflect.DeepEqual(alone, beside) {
		t.Errorf("got %v alone, and %v beside others", alone, beside)
	}
}

func TestAFitGoesOnWhereItWasStopped(t *testing.T) {
	for _, text := range []string{counted("kind: sample, search: 6000"), counted("kind: sample, search: 6000, iterations: 900, replicates: 2")} {
		want, whole, _ := tableHashes(t.Context(), t, t.TempDir(), text)
		dir, spent := t.TempDir(), 0
		for range 5 {
			spent += stopAfter(t, dir, text, whole/7)
		}
		if got, rest, err := tableHashes(t.Context(), t, dir, text); err != nil || !reflect.DeepEqual(got, want) || spent+rest > whole+100 {
			t.Errorf("%s\ntook %d points for %d, with the error %v, and gave the same tables: %v", text, spent+rest, whole, err, reflect.DeepEqual(got, want))
		}
	}
}

func TestAFormulasFitGoesOnWhereItWasStopped(t *testing.T) {
	text := fitOf(formulaOf("tau: {lower: 0}, x: {size: 2}", "tau ~ half_normal(1)", "x ~ normal(0, tau)"), "search: 6000")
	// fit stops at the progress report of this number, and returns those that it got.
	fit := func(dir string, last int) (shares []float64) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		work := must(must(planText(dir, text))(t).Work("test", ""))(t)
		_, err := run.Run(ctx, filepath.Join(dir, "out"), work, run.Options{Options: pipeline.Options{Jobs: 1, Progress: func(p pipeline.Progress) {
			if shares = append(shares, p.Done); len(shares) == last {
				stop()
			}
		}}})
		if (err != nil) != (last > 0) {
			t.Fatalf("the run that was to stop at report %d ended with %v", last, err)
		}
		return shares
	}
	whole, stopped := t.TempDir(), t.TempDir()
	reports := len(fit(whole, 0))
	// Reports are 256 steps apart, so these stops fall in the pilot and in the rest of the burn-in.
	for range 4 {
		fit(stopped, 6)
	}
	if rest := len(fit(stopped, 0)); rest > reports-8 {
		t.Errorf("the last run made %d reports, where a whole one makes %d", rest, reports)
	}
	tables := func(dir string) []results.Table { return must(results.Open(filepath.Join(dir, "out")))(t).Tables }
	if got, want := tables(stopped), tables(whole); !reflect.DeepEqual(got, want) {
		t.Errorf("got the tables %v, want %v", got, want)
	}
}

func TestAFitOfFixedLengthIsExtended(t *testing.T) {
	text := func(iterations int) string {
		return counted(fmt.Sprintf("kind: sample, search: 6000, burn_in: 300, iterations: %d", iterations))
	}
	want, whole, _ := tableHashes(t.Context(), t, t.TempDir(), text(900))
	dir, spent := t.TempDir(), 0
	var got [][]results.Part
	for _, iterations := range []int{500, 900} {
		var points int
		got, points, _ = tableHashes(t.Context(), t, dir, text(iterations))
		spent += points
	}
	if got == nil || !reflect.DeepEqual(got, want) || spent > whole+100 {
		t.Errorf("took %d points for %d, and gave the same tables: %v", spent, whole, reflect.DeepEqual(got, want))
	}
}
