package stages

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// twoModes is the settings of a small targets stage's model, and of samplers that suit it.
const (
	twoModes = "model: {kind: normal_mixture, dimension: 2, components: [{weight: 0.3, mean: -1, covariance: 1}, {weight: 0.7, mean: 1, covariance: 2}]}"
	tuning   = "tuning: {covariance: 4, region_covariances: [1, 1], region_means: [-1, 1], plane: {normal: [1, 0], offset: 0}}"
)

// planText plans the entries of "stages", or a whole experiment, whose files lie in dir.
func planText(dir, text string) (*Plan, error) {
	root, err := config.Parse(config.Source{Name: "x.yaml", Folder: dir + string(filepath.Separator), Text: text})
	if err != nil {
		return nil, err
	}
	if root.Get("stages").Given() {
		root = root.Get("stages")
	}
	entries, err := root.Entries()
	if err != nil {
		return nil, err
	}
	return NewPlan(1, entries)
}

// A testRun is a finished run.
type testRun struct {
	*results.Folder
	t       *testing.T
	plan    *Plan
	summary pipeline.Summary
}

func runStages(t *testing.T, text string) testRun { return runIn(t, t.TempDir(), text) }

// runIn reads files from dir, and keeps the results below it.
func runIn(t *testing.T, dir, text string) testRun {
	t.Helper()
	plan := must(planText(dir, text))(t)
	out := filepath.Join(dir, "out")
	summary := must(run.Run(t.Context(), out, must(plan.Work("test", ""))(t), run.Options{}))(t)
	return testRun{must(results.Open(out))(t), t, plan, summary}
}

// due counts the tasks of a stage that a run in dir would compute, those that write Parquet included.
func due(t *testing.T, dir, text, stage string) (tasks int) {
	t.Helper()
	work := must(must(planText(dir, text))(t).Work("test", ""))(t)
	for _, f := range must(run.Preview(t.Context(), filepath.Join(dir, "out"), work, false))(t) {
		if f.Group == stage && f.Reason != pipeline.Cached {
			tasks += f.Tasks
		}
	}
	return tasks
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func writeFile(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// A row holds a float64 for each number and a string for each text, and lacks what is null.
type row map[string]any

type rowList []row

func (r testRun) rows(name string) rowList {
	r.t.Helper()
	batch := must(r.Read(name))(r.t)
	rows := make(rowList, batch.Len())
	for i := range rows {
		rows[i] = row{}
	}
	for _, f := range batch.Schema() {
		for i, x := range table.Float(f.Name).Of(batch) {
			if !math.IsNaN(x) {
				rows[i][f.Name] = x
			}
		}
		for i, n := range table.Int(f.Name).Of(batch) {
			if n != table.NullInt {
				rows[i][f.Name] = float64(n)
			}
		}
		for i, s := range table.Text(f.Name).Of(batch) {
			if s != "" {
				rows[i][f.Name] = s
			}
		}
	}
	return rows
}

// where keeps the rows that have all the values of want.
func (rows rowList) where(want row) (kept rowList) {
rows:
	for _, r := range rows {
		for name, value := range want {
			if n, whole := value.(int); whole {
				value = float64(n)
			}
			if r[name] != value {
				continue rows
			}
		}
		kept = append(kept, r)
	}
	return kept
}

// numbers returns a column, with NaN for null.
func (rows rowList) numbers(name string) []float64 {
	numbers := make([]float64, len(rows))
	for i, r := range rows {
		x, ok := r[name].(float64)
		if !ok {
			x = math.NaN()
		}
		numbers[i] = x
	}
	return numbers
}

func near(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= 1e-9*(1e-3+math.Abs(want[i]))) && !(math.IsNaN(got[i]) && math.IsNaN(want[i])) {
			t.Errorf("%s: value %d is %v, want %v", what, i, got[i], want[i])
			return
		}
	}
}
