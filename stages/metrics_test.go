package stages

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

func init() {
	metrics.Register("test_largest", metrics.Metric{
		PerVariable: true,
		FromDraws:   func(d *metrics.Draws) float64 { return slices.Max(slices.Concat(d.Chains...)) },
	})
}

func TestMetricsAgreeWithTheDraws(t *testing.T) {
	const text = `
targets: {` + twoModes + `}
sample: {from: targets, samplers: [roadrunner], replicates: 66, iterations: 300, burn_in: %d, starts: [[0, 0], {x2: 3, x1: 1}], keep: {draws: true}, ` + tuning + `}
metrics:
  from: sample
  measure: [estimate, sd, last, acceptance, jump_distance, evaluations, log_density, squared_error, variance_error, proportion_index, rhat, ess_bulk, ess_tail, test_largest]
  variables: [x2]`
	measured, draws := runStages(t, fmt.Sprintf(text, 50)).rows("metrics"), runStages(t, fmt.Sprintf(text, 49)).rows("sample_draws")
	for _, replicate := range []int{0, 37, 65} {
		var x1, accepted, jumps, firstRegion []float64
		var chains [][]float64
		for chain := 1; chain <= 2; chain++ {
			states := draws.where(row{"replicate": replicate, "chain": chain})
			a, b := states.numbers("x1"), states.numbers("x2")
			for i := 1; i < len(states); i++ {
				jump := math.Pow(math.Hypot(a[i]-a[i-1], b[i]-b[i-1]), 2)
				jumps, accepted, firstRegion = append(jumps, jump), append(accepted, min(math.Ceil(jump), 1)), append(firstRegion, 2-trueRegion(states[i]))
			}
			x1, chains = append(x1, a[1:]...), append(chains, b[1:])
		}
		mean, variance := stat.MeanVariance(slices.Concat(chains...), nil)
		first, second := components(stat.Mean(x1, nil), mean)
		diagnosis := new(diagnostics.Workspace).Sort(chains).Diagnose()
		// The true mean is -0.3 + 0.7, and the true variance 0.3·2 + 0.7·3 - 0.4².
		near(t, fmt.Sprint("replicate ", replicate), measured.where(row{"replicate": replicate, "iteration": 300}).numbers("value"),
			mean, math.Sqrt(variance), chains[0][249], stat.Mean(accepted, nil), stat.Mean(jumps, nil), 2*301, math.Log(0.3*first+0.7*second),
			(mean-0.4)*(mean-0.4), (variance-2.54)*(variance-2.54), math.Abs(math.Abs(2*stat.Mean(firstRegion, nil)-1)-0.4),
			diagnosis.Rhat, diagnosis.BulkESS, diagnosis.TailESS, floats.Max(slices.Concat(chains...)))
	}
}

func TestMetricsAreOnTheUsersScale(t *testing.T) {
	measured := runStages(t, `
targets: {model: {kind: test_named}}
sample: {from: targets, samplers: {am: {covariance: 1}}, iterations: 100, starts: [{scale: 1, z: 0}]}
all: {kind: metrics, from: sample, measure: [estimate, log_density]}
some: {kind: metrics, from: sample, measure: [estimate], variables: [z]}`)
	v := measured.rows("all").numbers("value")
	near(t, "the derived variable and the log density", v[3:], 2*v[0], -v[0]-(v[1]*v[1]+v[2]*v[2])/2)
	near(t, "the vector", measured.rows("some").numbers("value"), v[1:3]...)
}

func TestACheckpointEqualsAShorterRun(t *testing.T) {
	const text = `
targets: {` + twoModes + `}
sample: {from: targets, samplers: [raptor, roadrunner], replicates: 3, chains: 2, burn_in: 0, %s, ` + tuning + `}
metrics: {from: sample, measure: [estimate, sd, last, acceptance, evaluations, concordance, proportion_index, rhat]}`
	long := runStages(t, fmt.Sprintf(text, "iterations: 2560, checkpoints: 3")).rows("metrics")
	if short := runStages(t, fmt.Sprintf(text, "iterations: 160")).rows("metrics"); !reflect.DeepEqual(long.where(row{"iteration": 160}), short) {
		t.Errorf("the checkpoint has\n%v\nand the shorter run\n%v", long.where(row{"iteration": 160}), short)
	}
}

func TestConcordanceOfAFixedPlane(t *testing.T) {
	measured := runStages(t, `
targets:
  cases: [{m: 1, cut: 0, side: 1}, {m: 1, cut: 1, side: 1}, {m: 1, cut: 1, side: -1}, {m: 0, cut: 0, side: 1}]
  model: {kind: normal_mixture, dimension: 1, components: [{weight: 0.5, mean: -m, covariance: 1}, {weight: 0.5, mean: m, covariance: 1}]}
sample: {from: targets, samplers: [rapt, am], iterations: 2, tuning: {covariance: 1, region_covariances: [1, 1], plane: {normal: [side], offset: cut * side}}}
metrics: {from: sample, measure: [concordance]}`).rows("metrics")
	got := measured.where(row{"sampler": "rapt"}).numbers("value")
	// The cut at 1 misplaces the mass between 0 and 1. The quadrature's standard error is 0.004.
	want := 1 - (distuv.UnitNormal.CDF(2)-distuv.UnitNormal.CDF(1)+distuv.UnitNormal.CDF(0)-distuv.UnitNormal.CDF(-1))/2
	if got[0] != 1 || math.Abs(got[1]-want) > 0.015 || got[2] != got[1] || !math.IsNaN(got[3]) || len(measured.where(row{"sampler": "am", "value": nil})) != 4 {
		t.Errorf("got %v, want 1, twice %.3f, and otherwise null", measured, want)
	}
}

const paired = `
targets: {grid: {a: [1, 2]}, ` + twoModes + `}
sample: {from: targets, samplers: [am, rwm], replicates: 1041, iterations: 20, checkpoints: 2, burn_in: 0, tuning: {covariance: 4, adapt_after: 12}}
metrics: {from: sample, measure: [estimate, concordance]}
aggregate: {from: metrics, baseline: rwm}
`

func TestAggregatesAgreeWithTheMetrics(t *testing.T) {
	r := runStages(t, paired)
	measured, averages := r.rows("metrics"), r.rows("aggregate")
	series := row{"a": 2, "iteration": 20, "variable": "x2"}
	am, rwm := measured.where(series).where(row{"sampler": "am"}).numbers("value"), measured.where(series).where(row{"sampler": "rwm"}).numbers("value")
	differences, sorted := floats.SubTo(slices.Clone(am), am, rwm), slices.Sorted(slices.Values(am))
	for name, want := range map[string]float64{
		"replicates": 1041, "failed": 0, "mean": stat.Mean(am, nil), "sd": stat.StdDev(am, nil), "mcse": stat.StdDev(am, nil) / math.Sqrt(1041),
		"min": sorted[0], "q05": sorted[52], "median": sorted[520], "q95": sorted[988], "max": sorted[1040],
		"difference": stat.Mean(differences, nil), "difference_mcse": stat.StdDev(differences, nil) / math.Sqrt(1041),
	} {
		near(t, name, averages.where(series).where(row{"sampler": "am"}).numbers(name), want)
	}
	// Until am adapts, common random numbers make the two samplers one.
	near(t, "the difference before adapting", averages.where(row{"iteration": 10, "variable": "x1"}).numbers("difference_mcse"), 0, 0, 0, 0)
	if got := averages.where(row{"metric": "concordance", "replicates": 0, "failed": 0, "mean": nil, "median": nil, "difference": nil}); len(got) != 8 {
		t.Errorf("%d of 8 undefined averages are null", len(got))
	}
}

func TestTablesHaveTheDocumentedColumns(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "reference.csv", "metric,variable,mean,mcse\nestimate,x1,0,1\n")
	plan := must(planText(dir, strings.Replace(paired, "burn_in: 0", "keep: {draws: true}", 1)+"compare: {from: aggregate, against: reference.csv}"))(t)
	want := map[string]string{
		"metrics":      "replicate iteration metric variable variable_label value",
		"aggregate":    "iteration metric variable variable_label replicates failed mean mcse sd min q05 median q95 max difference difference_mcse",
		"compare":      "iteration metric variable variable_label mean reference z verdict",
		"sample_draws": "replicate chain iteration log_density x1 x2",
	}
	for _, table := range must(plan.Work("", ""))(t).Tables {
		var names []string
		for _, f := range slices.Concat(table.Keys, table.Columns) {
			names = append(names, f.Name)
		}
		if got := strings.Join(names, " "); got == "target case a sampler "+want[table.Name] {
			delete(want, table.Name)
		}
	}
	if len(want) > 0 {
		t.Errorf("no table has the columns %v", want)
	}
}
