package stages

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// With n draws from N(2, 1) and the prior N(0, 1), the posterior is N(Σy/(n+1), 1/(n+1)).
const conjugateStudy = `
targets:
  grid: {n: [3, 24]}
  model:
    kind: formula
    parameters: {mu: {}}
    density: ['mu ~ normal(0, 1)', 'y ~ normal(mu, 1)']
    simulate: y
    rows: n
    truth: {mu: 2}
sample: {from: targets, replicates: %d, iterations: 3000, burn_in: 200, starts: [2], samplers: {rwm: {covariance: 6 / (n + 1)}}}
metrics: {from: sample, measure: [bias, coverage, interval_width, q05, median]}
summary: {kind: aggregate, from: metrics}
`

func TestASimulationStudyOfAConjugateModelHasItsClosedForms(t *testing.T) {
	summary := runStages(t, fmt.Sprintf(conjugateStudy, 600)).rows("summary")
	normal := distuv.UnitNormal
	for _, n := range []float64{3, 24} {
		bias, spread, sd := -2/(n+1), math.Sqrt(n)/(n+1), 1/math.Sqrt(n+1)
		half := normal.Quantile(0.975) * sd
		// wrong is what a study would give that ignored the prior.
		for metric, c := range map[string]struct{ want, wrong float64 }{
			"bias":           {bias, 0},
			"median":         {2 + bias, 2},
			"q05":            {2 + bias + normal.Quantile(0.05)*sd, 2 + normal.Quantile(0.05)/math.Sqrt(n)},
			"interval_width": {2 * half, 2 * normal.Quantile(0.975) / math.Sqrt(n)},
			"coverage":       {normal.CDF((half-bias)/spread) - normal.CDF((-half-bias)/spread), 0.95},
		} {
			found := summary.where(row{"n": n, "metric": metric})
			// The quantiles of a finite chain lie a little inside the true ones.
			mean, tolerance := found.numbers("mean")[0], 4*found.numbers("mcse")[0]+0.01*sd
			if math.Abs(mean-c.want) > tolerance || n == 3 && math.Abs(mean-c.wrong) <= tolerance {
				t.Errorf("n = %v: %s is %v ± %v; want %v, and not %v", n, metric, mean, tolerance, c.want, c.wrong)
			}
		}
		if got := summary.where(row{"n": n, "metric": "bias"}).numbers("sd")[0]; math.Abs(got/spread-1) > 0.12 {
			t.Errorf("n = %v: the estimates have the sd %v, but fresh data in each replicate give %v", n, got, spread)
		}
	}
}

func TestMoreReplicatesLeaveTheEarlierDataUnchanged(t *testing.T) {
	third := func(replicates int) []float64 {
		return runStages(t, fmt.Sprintf(conjugateStudy, replicates)).rows("metrics").where(row{"replicate": 2.0}).numbers("value")
	}
	if few, many := third(3), third(20); len(few) == 0 || !slices.Equal(few, many) {
		t.Errorf("%v among 3 replicates, but %v among 20", few, many)
	}
}
