package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func marginal(variable string, rhat float64) finished.Marginal {
	return finished.Marginal{Variable: variable, Mean: 1.4899, SD: 0.331, Lower: 0.8412, Upper: 2.1391, Result: convergence.Result{Rhat: rhat, BulkESS: 900, TailESS: 800}}
}

func TestALongPosteriorKeepsItsScalarsAndWhatHasNotConverged(t *testing.T) {
	fit := finished.Fit{Replicates: 1, Unconverged: 1, Marginals: []finished.Marginal{marginal("tau", 1)}}
	for _, vector := range []string{"a", "b"} {
		for i := range 500 {
			fit.Marginals = append(fit.Marginals, marginal(fmt.Sprintf("%s[%d]", vector, i+1), 1))
		}
	}
	fit.Marginals[400].Rhat, fit.Marginals[400].Label = 1.55, "north"
	const want = `fit

variable  label  mean    sd  2.5%  97.5%    R-hat   ESS
--------  -----  ----  ----  ----  -----  -------   ---
tau              1.49  0.33  0.84   2.14  1.000     800
a[1]             1.49  0.33  0.84   2.14  1.000     800
a[400]    north  1.49  0.33  0.84   2.14  1.550 !   800
b[1]             1.49  0.33  0.84   2.14  1.000     800

! beyond the limit for convergence.
The mean and sd are the posterior's, and its 95% interval runs from 2.5% to 97.5%.
Only 4 of 1001 rows are shown`
	if got := sheet.Text(posteriorView("fit", []finished.Fit{fit}, 4), 100); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestConvergenceNamesWhatHasNot(t *testing.T) {
	good, bad := finished.Target{Case: "n=50"}, finished.Target{Case: "n=5"}
	for want, fits := range map[string][]finished.Fit{
		"have converged in all 2 cases":           {{Target: good, Replicates: 1}, {Target: bad, Replicates: 1}},
		"NOT converged in 1 of 2 cases (n=5)":     {{Target: good, Replicates: 1}, {Target: bad, Failed: 1}},
		"NOT converged in 3 of 200 replicates":    {{Replicates: 200, Unconverged: 3}},
		"in the 7 of 8 replicates that did not":   {{Replicates: 7, Failed: 1}},
		"NOT converged, and the replicates found": {{Replicates: 8, Split: true}},
		"every replicate failed":                  {{Failed: 1}},
	} {
		if got := sayWhetherConverged(fits); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}
