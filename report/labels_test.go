package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

func wantShown(t *testing.T, dir, name string, format Format, want string) {
	t.Helper()
	wantText(t, show(t, dir, name, format), want)
}

func TestLabelsAreShownAsText(t *testing.T) {
	f := newFixture(t)
	f.table("means", "means", results.Aggregate, table.NewSchema(column.Iteration, column.Metric, column.Variable, column.VariableLabel, column.Mean))
	f.add("means", "", "am", []any{9, "estimate", "a[1]", "=*x*&\x1b", 1.0}, []any{9, "estimate", "m", "", 2.0})
	dir := f.publish()
	for format, want := range map[Format]string{
		Table: `a[1] (=*x*&\x1b)`, Markdown: `a\[1\] (=\*x\*\&\\x1b)`, LaTeX: `a{[}1] (={*}x{*}\&$\backslash$x1b)`, CSV: "a[1],'=*x*&",
	} {
		wantShown(t, dir, "means", format, want)
	}
}

func TestDrawsAreShownWithLabelsAndOnlyIfDefined(t *testing.T) {
	f := newFixture(t)
	f.plan.Experiment.Stages = append(f.plan.Experiment.Stages, results.Stage{Name: "fit", Kind: results.Sample, Settings: []byte("[]")})
	f.table("fit_labels", "fit", results.Sample, table.NewSchema(column.Variable, column.VariableLabel))
	f.table("fit_draws", "fit", results.Sample, table.NewSchema(column.Replicate, column.Chain, column.Iteration, table.Float("a[1]"), table.Float("early"), table.Float("late")))
	f.add("fit_labels", "", "", []any{"a[1]", "north"})
	f.add("fit_draws", "", "am", []any{0, 1, 1, 0.1, null, 1.0}, []any{0, 1, 2, 0.2, 1.0, 2.0}, []any{0, 1, 3, 0.3, 2.0, null})
	dir := f.publish()
	wantShown(t, dir, "fit_draws", Table, "a[1] (north)")
	wantShown(t, dir, "fit_draws", CSV, ",a[1],")
	run, err := results.Open(dir)
	must(t, err)
	r, err := Draw(run)
	must(t, err)
	if !strings.Contains(string(r.html), "undefined in some draws: early, late.") {
		t.Error("no caption says which variables are left out")
	}
	if !slices.ContainsFunc(r.pictures, func(p picture) bool { return strings.Contains(string(p.svg), "a[1] (north)") }) {
		t.Error("no figure has the label")
	}
}

func TestMissingDifferencesHaveReasons(t *testing.T) {
	f := newFixture(t)
	f.plan.Experiment.Stages[0].Settings = []byte(`{"baseline": "am"}`)
	mean := func(iteration int, variable string, difference float64) []any {
		return []any{iteration, "estimate", variable, 5, 0, 1.0, 0.1, difference, difference}
	}
	f.add("summary", "d=1", "am", mean(200, "x1", 0), mean(200, "x2", 0))
	f.add("summary", "d=1", "dram", mean(100, "x1", 0.5), mean(100, "x2", null), mean(100, "x3", null))
	f.add("summary", "d=2", "dram", mean(100, "x1", null))
	dir := f.publish()
	for _, want := range []string{"each is taken at its last", "no replicate has a value for both", "not measured for am", "am did not run on"} {
		wantShown(t, dir, "summary", Table, want)
	}
}
