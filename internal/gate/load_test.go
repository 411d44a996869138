package gate_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/cli"
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/gate"
	"github.com/roadrunner/roadrunner/lanes"
)

// fragile is a standard normal whose replicates fail from the given one on.
type fragile struct {
	From int `json:"from"`
	last int
}

func init() { forward.Register("fragile", "", func() forward.Model { return &fragile{} }) }

func (f fragile) Target() (forward.Target, error) { return f, nil }

func (fragile) Variables() []string { return []string{"x"} }

func (f fragile) Open(r lanes.Replicates) (forward.Density, error) {
	f.last = r.First + r.Count - 1
	return f, nil
}

func (f fragile) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	for lane, v := range x.Flat()[:len(dst)] {
		if dst[lane] = -v * v / 2; f.last >= f.From && v != 0 {
			return errors.New("broken")
		}
	}
	return nil
}

func load(t *testing.T, failFrom int) *gate.Run {
	dir := t.TempDir()
	file, out := filepath.Join(dir, "fragile.yaml"), filepath.Join(dir, "out")
	err := os.WriteFile(file, fmt.Appendf(nil, `stages:
  targets: {model: {kind: fragile, from: %d}}
  sample: {from: targets, replicates: 20, iterations: 50, starts: [0], samplers: {rwm: {covariance: 1}}}
  metrics: {from: sample, measure: [estimate]}`, failFrom), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	cli.Run(t.Context(), []string{"run", file, "--out", out}, io.Discard, t.Output())
	run, err := gate.Load(out)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestNewFailuresRegress(t *testing.T) {
	sound, broken := load(t, 20), load(t, 15)
	report, err := gate.Compare(sound, broken, gate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if failures := report.Failures(); len(failures) != 1 || failures[0].Candidate != 0.25 || failures[0].Detail != "lost replicates 15 to 19" {
		t.Errorf("got %+v, want only a share of failures that rose to 0.25", failures)
	}
	if report, err := gate.Compare(broken, sound, gate.Options{}); err != nil || len(report.Failures()) > 0 {
		t.Errorf("mended failures regress: %v, %+v", err, report)
	}
}
