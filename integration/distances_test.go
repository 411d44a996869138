//go:build integration

package integration

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestDistancesAgreeWithSciPy(t *testing.T) {
	t.Parallel()
	testenv.Python(t, "pandas", "pyarrow", "scipy")
	out := t.TempDir()
	run(t, out, "runner", "run", filepath.Join(testenv.Root(), "integration", "testdata", "distances.yaml"), "--out", "run")
	var rows []struct {
		Metric string
		Gap    float64
	}
	must(t, json.Unmarshal([]byte(run(t, out, "runner", "show", "run", "gaps", "--format", "json")), &rows))
	if len(rows) != 4 {
		t.Errorf("the gaps are %v, want one for each metric", rows)
	}
	for _, row := range rows {
		if limit := map[string]float64{"ks": 1e-4, "wasserstein": 1e-4, "weight_error": 0.002}[row.Metric]; row.Gap > limit {
			t.Errorf("%s is %v from SciPy's value", row.Metric, row.Gap)
		}
	}
}
