//go:build integration

package diagnostics

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func arvizCases() map[string][][]float64 {
	shapes := map[string]func(chain, i int, x float64) float64{
		"plain":      func(_, _ int, x float64) float64 { return x },
		"ties":       func(_, _ int, x float64) float64 { return math.Round(8 * x) },
		"binary":     func(_, _ int, x float64) float64 { return math.Copysign(1, x) },
		"heavy":      func(_, _ int, x float64) float64 { return 1 / x },
		"far":        func(_, _ int, x float64) float64 { return 1e8 + 1e-6*x },
		"apart":      func(c, _ int, x float64) float64 { return x + 3*float64(c) },
		"unequal":    func(c, _ int, x float64) float64 { return x * float64(1+c) },
		"late start": func(_, i int, x float64) float64 { return x * float64(min(1, i/60)) },
	}
	cases := map[string][][]float64{}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for _, chains := range []int{1, 2, 3, 4} {
			for _, length := range []int{4, 5, 7, 12, 21, 101, 1000, 4001} {
				for _, phi := range []float64{-0.9, 0, 0.9, 0.999} {
					draws := apply(autoregressive(uint64(len(cases)), chains, length, phi), shapes[name])
					// Short discrete chains have sums of correlations that are exactly 0, where rounding decides.
					if (length > 100 || name != "ties" && name != "binary") && !slices.ContainsFunc(draws, isConstant) {
						cases[fmt.Sprintf("%s, %d x %d, phi %g", name, chains, length, phi)] = draws
					}
				}
			}
		}
	}
	return cases
}

func TestAgainstArviZ(t *testing.T) {
	cmd := exec.Command(testenv.Python(t, "arviz"), "testdata/arviz_diagnostics.py")
	cases := arvizCases()
	names := slices.Sorted(maps.Keys(cases))
	var inputs [][][]float64
	for _, name := range names {
		inputs = append(inputs, cases[name])
	}
	input, err := json.Marshal(inputs)
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	lines := bytes.NewReader(output)
	var w Workspace
	worst := 0.0
	for _, name := range names {
		var want [3]float64
		if _, err := fmt.Fscanln(lines, &want[0], &want[1], &want[2]); err != nil {
			t.Fatal(err)
		}
		r := w.Sort(cases[name]).Diagnose()
		for i, got := range []float64{r.Rhat, r.BulkESS, r.TailESS} {
			if scalar.Same(got, want[i]) {
				continue
			}
			distance := math.Abs(got - want[i])
			if worst = max(worst, distance); !(distance <= 1e-8) {
				t.Errorf("%s: got %+v, ArviZ has %v", name, r, want)
			}
		}
	}
	t.Logf("%d cases differ by at most %.1e", len(names), worst)
}
