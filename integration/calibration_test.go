//go:build integration

package integration

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// calibrate runs an experiment, and returns each sampler's verdicts.
func calibrate(t *testing.T, out, experiment string, arguments ...string) map[string][]string {
	run(t, out, "runner", append([]string{"run", experiment, "--out", "run"}, arguments...)...)
	var rows []struct{ Sampler, Verdict string }
	must(t, json.Unmarshal([]byte(run(t, out, "runner", "show", "run", "summary_calibration", "--format", "json")), &rows))
	verdicts := map[string][]string{}
	for _, row := range rows {
		verdicts[row.Sampler] = append(verdicts[row.Sampler], row.Verdict)
	}
	return verdicts
}

func TestCalibrationTellsARightSamplerFromATimidOne(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	verdicts := calibrate(t, out, testenv.Path(t, "examples/studies/calibration.yaml"))
	if !slices.Equal(verdicts["adaptive_mixture"], []string{"calibrated", "calibrated"}) || !slices.Equal(verdicts["timid"], []string{"miscalibrated", "miscalibrated"}) {
		t.Errorf("the verdicts are %v", verdicts)
	}
	run(t, out, "runner", "report", "run")
	if page := run(t, out, "cat", "run/report.html"); !strings.Contains(page, "Miscalibrated: timid.") {
		t.Error("the report's figure has no verdict")
	}
}

func TestTheDefaultFitIsCalibrated(t *testing.T) {
	t.Parallel()
	verdicts := calibrate(t, t.TempDir(), filepath.Join(testenv.Root(), "integration", "testdata", "calibration.yaml"))
	if !slices.Equal(verdicts["auto"], slices.Repeat([]string{"calibrated"}, 7)) {
		t.Errorf("the verdicts are %v", verdicts)
	}
}
