//go:build integration

package integration

import (
	"encoding/csv"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// shown returns the rows of a table of the run in the folder, each by its columns' names.
func shown(t *testing.T, folder, table string) (rows []map[string]string) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(run(t, folder, "runner", "show", "run", table, "--format", "csv"))).ReadAll()
	must(t, err)
	for _, record := range records[1:] {
		rows = append(rows, map[string]string{})
		for i, name := range records[0] {
			rows[len(rows)-1][name] = record[i]
		}
	}
	return rows
}

func numberIn(t *testing.T, row map[string]string, name string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(row[name], 64)
	must(t, err)
	return x
}

// Without the Jacobian, the mean of sigma would be 1.
func TestSamplersInPythonAndRFindThePosterior(t *testing.T) {
	t.Parallel()
	testenv.Python(t, "emcee")
	testenv.Program(t, "Rscript")
	out := t.TempDir()
	run(t, out, "runner", "run", filepath.Join(testenv.Root(), "examples", "samplers", "race.yaml"), "--out", "run")
	want := map[string]float64{"estimate mu": 1, "estimate sigma": 1.5, "sd mu": 2, "sd sigma": math.Sqrt(0.75), "evaluations ": 8000}
	checked := 0
	for _, row := range shown(t, out, "summary") {
		if value, known := want[row["metric"]+" "+row["variable"]]; known {
			if checked++; math.Abs(numberIn(t, row, "mean")-value) > 0.25 {
				t.Errorf("%v is far from %g", row, value)
			}
		}
	}
	if checked != 4*len(want) {
		t.Errorf("only %d means were checked", checked)
	}
	for _, sampler := range []string{"emcee:move=de", "r"} {
		run(t, out, "runner", "replay", "run", "--sampler", sampler, "--replicate", "2")
	}
}

func TestTheExampleRaceRunsAtEqualBudgets(t *testing.T) {
	t.Parallel()
	testenv.Python(t, "emcee", "duckdb")
	out := t.TempDir()
	run(t, out, "runner", "run", testenv.Path(t, "examples/studies/race.yaml"), "--out", "run")
	cells := 0
	for _, row := range shown(t, out, "summary") {
		if row["metric"] == "evaluations" && row["iteration"] == "20000" {
			if cells++; row["min"] != row["max"] || numberIn(t, row, "min") != 20000 || row["replicates"] != "40" {
				t.Errorf("the evaluations are %v", row)
			}
		}
	}
	if best := shown(t, out, "best"); cells != 2*6 || len(best) == 0 {
		t.Errorf("there are %d cells, and the best are %v", cells, best)
	}
}
