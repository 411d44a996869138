//go:build integration

package integration

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// A posterior is a figure that an example's summary must give.
type posterior struct {
	label, metric, variable string
	want, tolerance         float64
}

func TestFormulaExamplesGiveTheKnownPosteriors(t *testing.T) {
	t.Parallel()
	for example, figures := range map[string][]posterior{
		// From a sum over a grid. A sampler that misses the minor mode gives pi1 = 0.229.
		"loh": {
			{"", "estimate", "eta", 0.8297, 0.003}, {"", "estimate", "pi1", 0.2464, 0.002}, {"", "estimate", "pi2", 0.6148, 0.003},
			{"", "estimate", "gamma", 12.88, 0.2}, {"", "estimate", "minor_mode", 0.0292, 0.003},
		},
		// From posteriordb's 10,000 reference draws. The other priors give tau = 1.5 and 5.7.
		"schools": {
			{"scale=5", "estimate", "mu", 4.41, 0.12}, {"scale=5", "sd", "mu", 3.31, 0.12},
			{"scale=5", "estimate", "tau", 3.60, 0.15}, {"scale=5", "sd", "tau", 3.20, 0.25},
		},
	} {
		out := t.TempDir()
		run(t, out, "runner", "run", testenv.Path(t, "examples/"+example+".yaml"), "--out", "run")
		checkSummary(t, out, figures)
	}
}

type figure struct{ Case, Metric, Variable string }

// summaryMeans reads the table summary of the run in out/run.
func summaryMeans(t *testing.T, out string) map[figure]float64 {
	var rows []struct {
		figure
		Mean float64
	}
	must(t, json.Unmarshal([]byte(run(t, out, "runner", "show", "run", "summary", "--format", "json")), &rows))
	means := map[figure]float64{}
	for _, row := range rows {
		means[row.figure] = row.Mean
	}
	return means
}

func checkSummary(t *testing.T, out string, figures []posterior) {
	t.Helper()
	means := summaryMeans(t, out)
	for _, f := range figures {
		if got, found := means[figure{f.label, f.metric, f.variable}]; !found || !(math.Abs(got-f.want) <= f.tolerance) {
			t.Errorf("%s: the %s of %s is %v, want %v", f.label, f.metric, f.variable, got, f.want)
		}
	}
}
