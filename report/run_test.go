package report

import (
	"bytes"
	"context"
	"math"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// A fixture is a run whose tables hold rows that a test gives.
type fixture struct {
	t     *testing.T
	plan  run.Plan
	steps []run.Step
}

var copyKind = pipeline.Register("copy", func(_ context.Context, job *pipeline.Job, rows []byte) error {
	_, err := job.Output("rows").Write(rows)
	return err
})

var (
	null         = math.NaN()
	aggregateRow = table.NewSchema(column.Iteration, column.Metric, column.Variable, column.Replicates, column.Failed, column.Mean, column.MCSE, column.Difference, column.DifferenceMCSE)
	compareRow   = table.NewSchema(column.Iteration, column.Metric, column.Variable, column.Mean, column.Reference, column.Z, column.Verdict)
)

// newFixture has an aggregate table "summary" and a compare table "published".
func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t}
	f.plan.Experiment = results.Experiment{Name: "study", Seed: 1, Stages: []results.Stage{
		{Name: "summary", Kind: "aggregate"},
		{Name: "published", Kind: "compare", From: []string{"summary"}},
	}}
	f.table("summary", "summary", "aggregate", aggregateRow)
	f.table("published", "published", "compare", compareRow)
	return f
}

func (f *fixture) table(name, stage, kind string, columns table.Schema) {
	keys := table.NewSchema(column.Target, column.Case, column.Sampler)
	f.plan.Tables = append(f.plan.Tables, results.Table{Name: name, Stage: stage, Kind: kind, Keys: keys, Columns: columns})
}

func (f *fixture) add(name, label, sampler string, rows ...[]any) {
	var data bytes.Buffer
	w := table.NewWriter(&data, f.plan.Tables[slices.IndexFunc(f.plan.Tables, func(t results.Table) bool { return t.Name == name })].Columns)
	for _, row := range rows {
		w.Row(row...)
	}
	must(f.t, w.Close())
	f.steps = append(f.steps, run.Step{
		Task:   copyKind.Task(data.Bytes()),
		Key:    []table.Value{table.String("targets"), table.String(label), table.String(sampler)},
		Pieces: []run.Piece{{Table: name, Output: "rows", Rows: len(rows)}},
	})
}

// compared adds a squared error to both tables.
func (f *fixture) compared(label, sampler string, mean, mcse, reference float64, verdict string) {
	f.add("summary", label, sampler, []any{1000, "squared_error", "x1", 500, 0, mean, mcse, null, null})
	f.add("published", label, sampler, []any{1000, "squared_error", "x1", mean, reference, (mean - reference) / mcse, verdict})
}

func (f *fixture) publish() string {
	dir := f.t.TempDir()
	f.plan.Steps = slices.Values(f.steps)
	_, err := run.Run(f.t.Context(), dir, f.plan, run.Options{Options: pipeline.Options{Jobs: 1}})
	must(f.t, err)
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// hostile is text that means something in a terminal, a spreadsheet, Markdown, LaTeX and HTML.
const hostile = `=1+1 <script>alert("x")</script> & 'q' | *b* _i_ $\input{x}%#~^ [é θ 語]` + "\x1b[2J\n"

func hostileRun(t *testing.T) string {
	f := newFixture(t)
	f.plan.Experiment.Name, f.plan.Experiment.Description = hostile, hostile
	f.compared(hostile, hostile, 0.0246, 0.0011, 0.021, "agrees")
	f.compared("[d=2]", "*am", -0.18, 0.011, 0.136, "lower")
	return f.publish()
}
