package stages

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

func TestEditsComputeOnlyWhatIsNew(t *testing.T) {
	const original = `
targets: {cases: [{a: 1, b: 2}], ` + twoModes + `}
sample: {from: targets, samplers: [am], replicates: 2000, iterations: 10, ` + tuning + `}
metrics: {from: sample, measure: [sd, proportion_index, rhat]}`
	dir := t.TempDir()
	before := runIn(t, dir, original).rows("metrics")
	// Besides its shards, a sample stage runs a review of each cell, and ends by writing two tables and its warnings.
	const ending = 3
	for _, c := range []struct {
		old, new string
		due      int
	}{
		{"replicates: 2000", "replicates: 2e3", 0},
		{"[sd, proportion_index, rhat]", "[rhat, concordance, proportion_index]", 0},
		{"{a: 1, b: 2}", "{b: 2, a: 1}", ending},
		{"[am]", "{renamed: am}", ending},
		{"replicates: 2000", "replicates: 2001", 1 + 1 + ending},
		{"[am]", "[rwm, am]", 2 + 1 + ending},
		{"[{a", "[{a: 0, b: 0}, {a", 2 + 1 + ending},
		{"iterations: 10", "iterations: 10, keep: {adaptation: true, replicates: 1}", 1 + 1 + ending + 1},
		{"rhat]", "rhat, ess_bulk]", 2 + 1 + ending},
	} {
		if got := due(t, dir, strings.Replace(original, c.old, c.new, 1), "sample"); got != c.due {
			t.Errorf("with %s, %d tasks are due, want %d", c.new, got, c.due)
		}
	}
	more := strings.NewReplacer("2000", "2100", "[am]", "[rapt, am]", "[{a", "[{a: 0, b: 0}, {a").Replace(original)
	if after := runStages(t, more).rows("metrics").where(row{"sampler": "am", "a": 1}); !reflect.DeepEqual(after[:len(before)], before) {
		t.Error("more replicates, cases and samplers changed the earlier values")
	}
}

func TestShardsFollowTheCostOfAReplicate(t *testing.T) {
	for iterations, want := range map[int]int{1000: 1000, 20_000: 200, 100_000: 40, 10_000_000: 8} {
		plan := must(planText(".", fmt.Sprintf("targets: {%s}\nsample: {from: targets, samplers: [am], iterations: %d, %s}", twoModes, iterations, tuning)))(t)
		if got := plan.Cells("sample")[0].(*cells.Ensemble).ShardSize(); got != want {
			t.Errorf("%d iterations give shards of %d, want %d", iterations, got, want)
		}
	}
	plan := must(planText(".", "targets: {model: {kind: test_named, cost: 1e-4}}\nsample: {from: targets, samplers: [am], iterations: 1000, "+tuning+"}"))(t)
	if got := plan.Cells("sample")[0].(*cells.Ensemble).ShardSize(); got != 8 {
		t.Errorf("a costly target gives shards of %d", got)
	}
}

const faulty = `
targets: {model: {kind: test_faulty, fault: %s, every: %d}}
sample: {from: targets, samplers: {am: {covariance: 4}}, replicates: 100, iterations: 40, burn_in: 10, keep: {draws: true, adaptation: true}}
metrics: {from: sample, measure: [estimate, ess_bulk]}
aggregate: {from: metrics}`

func TestFailedReplicatesAreRecordedAndTheRestFinish(t *testing.T) {
	sound := runStages(t, fmt.Sprintf(faulty, "none", 45))
	for fault, cause := range map[string]string{"error": "the solver diverged", "panic": "panic: index out of range", "infinity": "the log density is +Inf"} {
		dir, text := t.TempDir(), fmt.Sprintf(faulty, fault, 45)
		r := runIn(t, dir, text)
		failures := r.rows("sample_failures")
		near(t, fault, failures.numbers("replicate"), 3, 48, 93)
		if got := failures[0]["cause"].(string); !strings.Contains(got, cause) || r.summary.Failures.Count != 3 {
			t.Errorf("%s: %d failures, the first by %q", fault, r.summary.Failures.Count, got)
		}
		for _, name := range []string{"metrics", "sample_draws", "sample_adaptation"} {
			others := slices.DeleteFunc(sound.rows(name), func(r row) bool { return int(r["replicate"].(float64))%45 == 3 })
			if !reflect.DeepEqual(r.rows(name), others) {
				t.Errorf("%s: %s does not hold exactly the other replicates' rows", fault, name)
			}
		}
		if len(r.rows("aggregate").where(row{"replicates": 97, "failed": 3})) != 2 || len(r.rows("sample").where(row{"failed": 3})) != 1 {
			t.Errorf("%s: the failures are miscounted in %v", fault, r.rows("aggregate"))
		}
		if again := runIn(t, dir, text).summary; again.Ran == 0 || again.Failures.Count != 3 {
			t.Errorf("%s: the failures were cached: %+v", fault, again)
		}
	}
}

func TestACellMayFailWhole(t *testing.T) {
	r := runStages(t, fmt.Sprintf(faulty, "error", 1))
	if len(r.rows("aggregate").where(row{"replicates": 0, "failed": 100, "mean": nil, "max": nil})) != 2 || len(r.rows("metrics")) != 0 {
		t.Errorf("got %v", r.rows("aggregate"))
	}
	near(t, "iteration", r.rows("sample_failures").numbers("iteration")[:1], 29)
}

func TestARaceNamesCellsInTroubleAndWarnsOnlyOfStuckChains(t *testing.T) {
	const text = `
targets: {model: {kind: normal_mixture, dimension: 1, components: [{weight: 0.5, mean: -%[1]v, covariance: 0.01}, {weight: 0.5, mean: %[1]v, covariance: 0.01}]}}
sample: {from: targets, replicates: 20, iterations: 4000, samplers: {rwm: {covariance: %v}}, %s}`
	for _, c := range []struct {
		mode, covariance float64
		starts, want     string
	}{
		{0, 0.05, "chains: 4", ""},
		{0, 0.05, "chains: 1", ""},
		{0, 1e8, "starts: [0]", "warning: sample: chains are stuck in targets rwm (20 of 20 replicates)"},
		{1, 0.05, "starts: [-1, 1]", "note: sample: chains mixed slowly in targets rwm (20 of 20 replicates)"},
		{1, 0.05, "chains: 1", "note: sample: each replicate saw only a part of the target in targets rwm (R-hat "},
		{0, 1e-6, "starts: [5]", "note: sample: chains mixed slowly in targets rwm"},
	} {
		summary, got := runStages(t, fmt.Sprintf(text, c.mode, c.covariance, c.starts)).summary, ""
		for level, messages := range map[string][]string{"warning: ": summary.Warnings.First, "note: ": summary.Notes.First} {
			for _, message := range messages {
				got += level + message
			}
		}
		if (got == "") != (c.want == "") || summary.Warnings.Count+summary.Notes.Count > 1 || !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnImproperRidgeThatChainsComeBackFromIsWarnedOf(t *testing.T) {
	const text = `
targets: {model: {kind: formula, parameters: {a: {}, b: {}}, density: ["-(a * b - 1)^2 - %v * (a^2 + b^2)"]}}
sample: {from: targets, chains: 4, iterations: 10000, replicates: 8}`
	for prior, want := range map[float64]bool{0: true, 0.01: false} {
		warnings := strings.Join(runStages(t, fmt.Sprintf(text, prior)).summary.Warnings.First, "\n")
		if strings.Contains(warnings, "have not converged") != want {
			t.Errorf("with the prior %v: got %q", prior, warnings)
		}
	}
}

func TestReplicatesOfDifferentTargetsAreNotCompared(t *testing.T) {
	reviews := runStages(t, `
targets: {grid: {v: [false, true]}, model: {kind: test_named, varying: v}}
sample: {from: targets, samplers: [am], replicates: 4, iterations: 100, `+tuning+`}`).rows("sample")
	if reviews[0]["rhat"] == nil || reviews[1]["rhat"] != nil {
		t.Errorf("got %v", reviews)
	}
}

func TestManyCellsInTroubleShareOneWarning(t *testing.T) {
	warnings := runStages(t, `
targets: {grid: {c: [1, 1e6, 1e7, 1e8, 1e9]}, `+twoModes+`}
sample: {from: targets, iterations: 4000, samplers: {rwm: {covariance: 4 * c}}}`).summary.Warnings.First
	if len(warnings) != 1 || !strings.HasPrefix(warnings[0], "sample: chains are stuck in 4 of 5 cells, most of all in targets c=1000000 rwm") || strings.Count(warnings[0], "rwm") != 3 {
		t.Errorf("got %q", warnings)
	}
}

func TestKeepThinsAndLimitsTheDraws(t *testing.T) {
	const text = `
targets: {grid: {d: [1, 2]}, model: {kind: normal_mixture, dimension: d, components: [{weight: 1, mean: 0, covariance: 1}]}}
sample: {from: targets, samplers: {am: {covariance: 1}}, replicates: 70, chains: 2, iterations: 20, burn_in: 3, keep: {draws: true, %s}}`
	all := runStages(t, fmt.Sprintf(text, "thin: 1")).rows("sample_draws")
	if len(all) != 2*70*2*17 || len(all.where(row{"d": 1, "x2": nil})) != len(all)/2 {
		t.Fatalf("got %d draws", len(all))
	}
	for i, r := range all {
		x2, _ := r["x2"].(float64)
		logDensity := -(r["x1"].(float64)*r["x1"].(float64) + x2*x2 + r["d"].(float64)*math.Log(2*math.Pi)) / 2
		got := []float64{r["replicate"].(float64), r["chain"].(float64), r["iteration"].(float64), r["log_density"].(float64)}
		near(t, "a draw", got, float64(i/34%70), float64(i/17%2+1), float64(i%17+4), logDensity)
	}
	want := slices.DeleteFunc(all, func(r row) bool { return r["replicate"].(float64) >= 66 || int(r["iteration"].(float64))%5 != 3 })
	if got := runStages(t, fmt.Sprintf(text, "thin: 5, replicates: 66")).rows("sample_draws"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %d thinned draws, want %d of the full run's", len(got), len(want))
	}
}

func TestHistoryAndTruthGoWithTheDraws(t *testing.T) {
	r := runStages(t, `
targets: {`+twoModes+`}
sample: {from: targets, samplers: [am, roadrunner], replicates: 3, iterations: 250, burn_in: 0, starts: [[0, 0]], keep: {draws: true, adaptation: true, thin: 1}, `+tuning+`}`)
	history, draws := r.rows("sample_adaptation"), r.rows("sample_draws")
	x1 := append(draws.where(row{"sampler": "am", "replicate": 2}).numbers("x1"), 0)
	near(t, "the mean that am learnt", history.where(row{"sampler": "am", "replicate": 2, "iteration": 250, "quantity": "mean", "row": 1, "column": nil}).numbers("value"), stat.Mean(x1, nil))
	near(t, "the first plane", history.where(row{"replicate": 1, "iteration": 0, "quantity": "plane_normal"}).numbers("value"), 1, 0)

	marginal := r.rows("sample_marginals").where(row{"variable": "x2", "sampler": nil})
	if mass := integrate.Trapezoidal(marginal.numbers("x"), marginal.numbers("density")); math.Abs(mass-1) > 0.002 {
		t.Errorf("the marginal's grid holds the mass %v", mass)
	}
	labelled, first := r.rows("sample_regions"), draws.where(row{"replicate": 0})
	if len(labelled) != len(first) {
		t.Fatalf("%d regions for %d draws", len(labelled), len(first))
	}
	for i, draw := range first {
		draw["region"] = labelled[i]["region"]
	}
	for _, draw := range slices.Concat(first, r.rows("sample_exact")) {
		if draw["region"] != trueRegion(draw) {
			t.Fatalf("%v is in the wrong region", draw)
		}
	}
}

// components returns the densities of the two components of twoModes, without weights.
func components(x1, x2 float64) (first, second float64) {
	return math.Exp(-((x1+1)*(x1+1)+(x2+1)*(x2+1))/2) / (2 * math.Pi), math.Exp(-((x1-1)*(x1-1)+(x2-1)*(x2-1))/4) / (4 * math.Pi)
}

func trueRegion(draw row) float64 {
	if first, second := components(draw["x1"].(float64), draw["x2"].(float64)); first >= second {
		return 1
	}
	return 2
}
