package stages

import (
	"reflect"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
)

func storedSettings[T any](t *testing.T, e results.Experiment, stage string) (settings T) {
	t.Helper()
	if err := e.Stage(stage).Decode(&settings); err != nil {
		t.Fatal(err)
	}
	return settings
}

func TestReadersFindTheSettingsThatStagesWrite(t *testing.T) {
	plan := must(planText(t.TempDir(), `
simulate: {grid: {n: [8]}, model: {kind: lorenz96, k: n, j: 4}, replicates: 64, keep_fast: 2}
twins: {kind: simulate, model: {kind: lorenz96_reduced, k: 5, theta: [1, 2]}, perturbation: 0.5}
targets: {from: simulate, model: {kind: lorenz96_closure, window: 2}}
sample: {from: targets, samplers: {given: {kind: am, covariance: 1}, found: {kind: am}}}
fit: {kind: sample, from: targets, burn_in: 100}
`))(t)
	e := must(plan.Work("test", ""))(t).Experiment
	simulation := storedSettings[[]results.Simulation](t, e, "simulate")[0]
	twins := storedSettings[[]results.Simulation](t, e, "twins")[0]
	calibration := storedSettings[[]results.Calibration](t, e, "targets")[0]
	samplings := storedSettings[[]results.Sampling](t, e, "sample")
	length := storedSettings[[]results.Length](t, e, "fit")[0]
	for _, c := range []struct {
		what      string
		got, want any
	}{
		{"the case", []string{simulation.Case, calibration.Case}, []string{"n=8", "n=8"}},
		{"the rings", simulation.Model.Settings, results.Lorenz{K: 8, J: 4}},
		{"the closure", twins.Model.Settings.Theta, []float64{1, 2}},
		{"keep_fast", simulation.KeepFast, 2},
		{"the perturbation", twins.Perturbation, 0.5},
		{"the length", []any{len(length.Starts), length.BurnIn, length.Checkpoints, length.Fit.Automatic}, []any{4, 100, []int{2100}, true}},
		{"the window", calibration.Model.Settings.Window, 2.0},
		{"the reference", calibration.Reference.Model, simulation.Model},
		{"a shared address", simulation.Address != "" && calibration.Reference.Address == simulation.Address, true},
		{"a given covariance", samplings[0].Sampler.Settings.Covariance != nil, true},
		{"a found covariance", samplings[1].Sampler.Settings.Covariance == nil, true},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %v, want %v", c.what, c.got, c.want)
		}
	}
}
