//go:build integration

package integration

import (
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestLOOAgreesWithArviZ(t *testing.T) {
	t.Parallel()
	python, out := testenv.Python(t, "pandas", "arviz", "scipy"), t.TempDir()
	testdata := filepath.Join(testenv.Root(), "integration", "testdata")
	run(t, out, "runner", "run", filepath.Join(testdata, "predicted.yaml"), "--out", "outputs/mine", "--set", "sample.keep={draws: true}")
	t.Log(run(t, out, python, filepath.Join(testdata, "loo.py"), filepath.Join(testenv.Root(), "docs", "reading.md"), filepath.Join(testdata, "predicted.csv")))
}
