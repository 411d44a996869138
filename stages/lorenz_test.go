package stages

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
)

// posteriorOf returns the mean and sd of theta0 and of theta1 in a table of draws.
func posteriorOf(draws rowList) (mean, sd [2]float64) {
	for i, name := range []string{"theta0", "theta1"} {
		mean[i], sd[i] = stat.MeanStdDev(draws.numbers(name), nil)
	}
	return mean, sd
}

func within(mean, want, sd [2]float64, share float64) bool {
	return math.Abs(mean[0]-want[0]) < share*sd[0] && math.Abs(mean[1]-want[1]) < share*sd[1]
}

// On a longer window the misfit is too noisy for a chain to mix.
func TestDataFromTheReducedModelGivesBackItsTheta(t *testing.T) {
	r := runStages(t, `
nature: {kind: simulate, model: {kind: lorenz96_reduced, theta: [1.5, 0.2]}, replicates: 200}
climate: {kind: targets, from: nature, model: {kind: lorenz96_closure, observed: mean}}
short: {kind: targets, from: nature, cases: [{cost: pointwise, window: 2}, {cost: misfit, window: 1}], model: {kind: lorenz96_closure, cost: cost, window: window}}
sample: {from: [climate, short], iterations: 5000, keep: {draws: true}}`)
	draws := r.rows("sample_draws")
	for _, cell := range []struct {
		key    row
		spread float64
	}{{row{"target": "climate"}, 0.6}, {row{"cost": "pointwise"}, 2.5}, {row{"cost": "misfit"}, 2.5}} {
		// The mean of all windows has almost no error, while a single window is off by about an sd.
		mean, sd := posteriorOf(draws.where(cell.key))
		if !within(mean, [2]float64{1.5, 0.2}, sd, cell.spread) || within(mean, [2]float64{0, 0.2}, sd, cell.spread) {
			t.Errorf("%v: the posterior has the means %.3f and sds %.3f", cell.key, mean, sd)
		}
	}
}

const smallNature = "nature: {kind: simulate, model: {kind: lorenz96, k: 8, j: 4, dt: 0.005}, replicates: 20, duration: 1}\n"

func TestEverySamplerCalibratesTheClosureAndNoneSimulatesAgain(t *testing.T) {
	const calibration = smallNature + `targets: {from: nature, model: {kind: lorenz96_closure, observed: mean}}
sample: {from: targets, samplers: [%s], replicates: 2, iterations: 1000, keep: {draws: true}}
metrics: {from: sample, measure: [acceptance, log_density]}`
	dir := t.TempDir()
	for i, kind := range new(setting.Choice[samplers.Algorithm]).Kinds() {
		if slices.Contains([]string{"test_insistent", "program", "hmc", "mala", "nuts"}, kind.Name) {
			continue
		}
		text := fmt.Sprintf(calibration, kind.Name)
		if tasks := due(t, dir, text, "nature") + due(t, dir, text, "targets"); (tasks == 0) != (i > 0) {
			t.Errorf("%s: %d tasks before the sampling are due", kind.Name, tasks)
		}
		r := runIn(t, dir, text)
		// A chain that had only the prior would have the log density 0.
		densities, acceptance := r.rows("sample_draws").numbers("log_density"), r.rows("metrics").where(row{"metric": "acceptance"}).numbers("value")
		if len(acceptance) != 2 || slices.Min(acceptance) == 0 || slices.Max(densities) >= 0 || stat.Mean(densities, nil) < -10 {
			t.Errorf("%s: the acceptance is %v and the mean log density %g", kind.Name, acceptance, stat.Mean(densities, nil))
		}
		if rows, err := r.replay(Selection{Replicate: 1}); rows == 0 || err != nil {
			t.Errorf("%s: the replay has %d rows; %v", kind.Name, rows, err)
		}
	}
}

func TestAWindowSavedAsAFileGivesTheSameChain(t *testing.T) {
	const calibration = smallNature + `targets: {from: nature, model: {kind: lorenz96_closure, %s}}
sample: {from: targets, iterations: 50, starts: [[0.5, 0.3]], samplers: {am: {covariance: 0.01}}, keep: {draws: true}}`
	dir := t.TempDir()
	r := runIn(t, dir, fmt.Sprintf(calibration, "replicate: 2"))
	want, windows := r.rows("sample_draws").numbers("log_density"), r.rows("nature")
	for replicate, same := range map[int]bool{2: true, 3: false} {
		text := []byte("time,x1,x2,x3,x4,x5,x6,x7,x8")
		for _, sample := range windows.where(row{"replicate": replicate}) {
			text = fmt.Append(text, "\n", sample["time"])
			for k := range 8 {
				text = fmt.Append(text, ",", sample[fmt.Sprint("x", k+1)])
			}
		}
		writeFile(t, dir, "observed.csv", string(text))
		if got := runIn(t, dir, fmt.Sprintf(calibration, "file: observed.csv")).rows("sample_draws").numbers("log_density"); slices.Equal(got, want) != same {
			t.Errorf("replicate %d as a file gives %v, and the window 2 gives %v", replicate, got[0], want[0])
		}
	}
}

func TestTargetsHaveTheCasesOfTheirSimulation(t *testing.T) {
	r := runStages(t, `
nature: {kind: simulate, grid: {g: [8, 12]}, model: {kind: lorenz96_reduced, k: 8, forcing: g}, replicates: 10, duration: 1}
targets: {from: nature, grid: {w: [0.5, g / 20 + 0.15]}, model: {kind: lorenz96_closure, window: w}}
sample: {from: targets, iterations: 10, starts: [[0, 0]], samplers: {rwm: {covariance: 0.01}}}`)
	near(t, "g", r.rows("sample").numbers("g"), 8, 8, 12, 12)
	near(t, "w", r.rows("sample").numbers("w"), 0.5, 0.55, 0.5, 0.75)
	near(t, "time", r.rows("nature").where(row{"g": 12, "replicate": 9, "time": 0.15}).numbers("time"), 0.15)
}

func TestBadCalibrationsAreRefused(t *testing.T) {
	closure := func(settings string) string {
		return smallNature + "targets: {from: nature, model: {kind: lorenz96_closure, " + settings + "}}"
	}
	for text, want := range map[string]string{
		"targets: {model: {kind: lorenz96_closure}}":                                       "add a simulate stage",
		smallNature + "targets: {from: nature, " + twoModes + "}":                          "takes no simulation",
		smallNature + "sample: {from: nature}":                                             "must be a targets stage",
		"nature: {kind: simulate, model: {kind: lorenz96, dt: 0.003}}":                     "not a whole number of the model's steps",
		"nature: {kind: simulate, model: {kind: lorenz96, b: 0}}":                          "give a ratio above 0",
		"nature: {kind: simulate, model: {kind: lorenz96}, duration: 1e9}":                 "the limit is",
		strings.Replace(closure(""), "replicates: 20", "replicates: 8", 1):                 "too few windows (8)",
		strings.Replace(closure(""), "duration: 1", "perturbation: 0.1", 1):                "all start alike",
		"nature: {kind: simulate, model: {kind: lorenz96, k: 1000, j: 100}, keep_fast: 1}": "100000 fast variables",
		closure("statistics: [mean, mean]"):                                                "twice",
		closure("cost: pointwise, observed: mean"):                                         "follows one trajectory",
		closure("window: 2"):                           "the observation lasts 1",
		closure("window: 0.1"):                         "need 3 samples",
		closure("replicate: 20"):                       "from 0 to 19",
		closure("dt: 0.03"):                            "sampled every 0.05",
		closure("parameters: {a: {}}"):                 "name them theta0",
		closure("degree: 1, parameters: {theta2: {}}"): "beyond the degree",
	} {
		if _, err := planText(".", text); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "x.yaml:") {
			t.Errorf("%s\ngives %v, want %q", text, err, want)
		}
	}
}

func TestAModelAtRestHasASingularCovariance(t *testing.T) {
	for cost, want := range map[string]string{"statistics": "statistics is singular", "pointwise": "states is singular", "misfit": "does not vary"} {
		plan := must(planText(".", `
nature: {kind: simulate, model: {kind: lorenz96, k: 8, j: 0, forcing: 0.3, dt: 0.05}, replicates: 20, spin_up: 60, duration: 1}
targets: {from: nature, model: {kind: lorenz96_closure, cost: `+cost+"}}"))(t)
		_, err := run.Run(t.Context(), filepath.Join(t.TempDir(), "out"), must(plan.Work("", ""))(t), run.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", cost, err)
		}
	}
}

func TestAClosureWhoseStepBlowsUpIsAnError(t *testing.T) {
	for _, cost := range []string{"statistics", "pointwise", "misfit"} {
		for dt, blowsUp := range map[float64]bool{0.05: false, 0.25: true} {
			plan := must(planText(".", fmt.Sprintf(`
nature: {kind: simulate, model: {kind: lorenz96, k: 8, j: 4, dt: 0.005}, replicates: 20, duration: 5, sample_every: 0.25}
targets: {from: nature, model: {kind: lorenz96_closure, cost: %s, dt: %g}}`, cost, dt)))(t)
			_, err := run.Run(t.Context(), filepath.Join(t.TempDir(), "out"), must(plan.Work("", ""))(t), run.Options{})
			if (err != nil) != blowsUp || blowsUp && !strings.Contains(err.Error(), "at the step size dt = 0.25") {
				t.Errorf("%s with dt = %g: got %v", cost, dt, err)
			}
		}
	}
}

func TestAStartThatBlowsUpIsDrawnAgainAndNoOtherReplicateNotices(t *testing.T) {
	r := runStages(t, smallNature+`targets: {from: nature, model: {kind: lorenz96_closure, parameters: {theta2: {lower: -1, upper: 1}}}}
sample: {from: targets, replicates: 16, iterations: 20, samplers: {rwm: {covariance: 0.001}}}
metrics: {from: sample, measure: [evaluations, last]}`)
	evaluations := r.rows("metrics").where(row{"metric": "evaluations"}).numbers("value")
	if failures := r.rows("sample_failures"); len(failures) > 0 || slices.Min(evaluations) != 21 || slices.Max(evaluations) == 21 {
		t.Fatalf("the evaluations are %v, and the failures %v", evaluations, failures)
	}
	// A replay runs a replicate alone, and fails unless it ends as it did among the others.
	for _, count := range []float64{21, slices.Max(evaluations)} {
		if _, err := r.replay(Selection{Replicate: slices.Index(evaluations, count)}); err != nil {
			t.Error(err)
		}
	}
}
