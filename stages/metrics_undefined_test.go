package stages

import (
	"strings"
	"testing"
)

// The variable half is undefined in half of the draws, and rare in a few of some replicates.
const partlyDefined = `
targets:
  model:
    kind: formula
    parameters: {x: {}}
    density: ["x ~ normal(0, 1)"]
    derived: {half: log(x), rare: sqrt(x + 2.7), endless: "1 / (x < 1)"}
    truth: {x: 0.5}
sample: {from: targets, samplers: [rwm, am], tuning: {covariance: 4}, replicates: 20, iterations: 400}
metrics: {from: sample, measure: [estimate, sd, last, bias, q025, median, interval_width, coverage, rhat]}
aggregate: {from: metrics, baseline: rwm}
`

func TestVariableThatIsUndefinedInSomeDrawsHasNoMetrics(t *testing.T) {
	r := runStages(t, partlyDefined)
	measured, averages := r.rows("metrics"), r.rows("aggregate")
	nulls := func(rows rowList, name string, want row) (int, int) {
		rows = rows.where(want)
		return len(rows.where(row{name: nil})), len(rows)
	}
	for _, want := range []row{{"variable": "half"}, {"variable": "endless", "metric": "estimate"}} {
		if null, all := nulls(measured, "value", want); null != all || all == 0 {
			t.Errorf("%v: %d of %d values are null", want, null, all)
		}
	}
	if null, all := nulls(measured, "value", row{"variable": "rare", "sampler": "am"}); null == 0 || null == all || null%9 != 0 {
		t.Errorf("%d of %d values of rare are null, want all 9 in some replicates only", null, all)
	}
	for _, name := range []string{"mean", "median", "difference"} {
		if null, all := nulls(averages, name, row{"variable": "rare"}); null != all {
			t.Errorf("the %s of rare describes the replicates in which it happens to be defined", name)
		}
		if null, _ := nulls(averages, name, row{"variable": "x"}); null != 0 {
			t.Errorf("the %s of x is null", name)
		}
	}
	near(t, "the median of draws that are 1 or infinite", averages.where(row{"variable": "endless", "metric": "median"}).numbers("mean"), 1, 1)
	if warnings := strings.Join(r.summary.Warnings.First, "\n"); !strings.Contains(warnings, "in some kept draws: half, rare, endless.") {
		t.Errorf("no warning says why:\n%s", warnings)
	}
}
