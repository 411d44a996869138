//go:build integration

package integration

import (
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestOtherProgramsReadTheTables(t *testing.T) {
	t.Parallel()
	python, out := testenv.Python(t, "pandas", "pyarrow", "duckdb", "fastparquet"), t.TempDir()
	run(t, "testdata", "runner", "run", "everything.yaml", "--out", out)
	run(t, "testdata", python, "readers.py", out)
}
