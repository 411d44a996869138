package cells

import (
	"context"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

var labelColumns = table.NewSchema(column.Variable, column.VariableLabel)

// A labelsSpec has a label for each variable.
type labelsSpec struct {
	Variables []string `json:"variables"`
	Labels    []string `json:"labels"`
}

// ListLabels schedules the key to the tables that have a target's variables as
// their columns, if any of them has a label.
func (t *Target) ListLabels(s *plan.Stage) {
	spec := labelsSpec{t.Variables(), forward.LabelsOf(t.Target)}
	if slices.Max(spec.Labels) == "" {
		return
	}
	s.ScheduleLocal(t.CellKey(), func() *pipeline.Task { return labelsKind.Task(spec) },
		results.Rows{Output: results.Labels, Columns: labelColumns, Count: len(spec.Labels)})
}

var labelsKind = pipeline.Register("labels", func(_ context.Context, job *pipeline.Job, spec labelsSpec) error {
	out := table.NewWriter(job.Output(results.Labels), labelColumns)
	column.Variable.Append(out, spec.Variables...)
	column.VariableLabel.Append(out, spec.Labels...)
	return out.Close()
})
