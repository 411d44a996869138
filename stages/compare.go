package stages

import (
	"context"
	"math"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	plan.Register(results.Compare, "A test of each mean against a reference value from a file.", func() plan.Kind { return &compareSettings{} })
}

type compareSettings struct {
	From    []string         `json:"from" help:"The aggregate stages to compare."`
	Against setting.File     `json:"against" required:"true" help:"A CSV file with key columns, a mean, and its mcse or number of replicates."`
	Read    datafile.Options `json:"read,omitzero" help:"How to read the file, where it can be read in two ways."`
}

var compareColumns = table.NewSchema(column.Iteration, column.Metric, column.Variable, column.VariableLabel, column.Mean, column.Reference, column.Z, column.Verdict)

// A compareSpec lists the comparisons of one cell.
type compareSpec struct {
	Matches []match `json:"matches"`
	// Family counts the comparisons of all the stage's cells.
	Family int `json:"family"`
}

// A match pairs a row of a cell's aggregate with its reference.
type match struct {
	Row int `json:"row"`
	stats.Reference
}

func (settings *compareSettings) Plan(s *plan.Stage) error {
	averages, err := plan.Gather[*average](s, "an aggregate stage")
	if err != nil {
		return err
	}
	if err := s.Decode(); err != nil {
		return err
	}
	for _, a := range averages {
		s.Give(a.Key)
	}
	values, err := s.CaseColumns()
	if err != nil {
		return err
	}
	references, err := readReferences(settings.Against, settings.Read, values)
	if err != nil {
		return setting.At("against", err)
	}
	s.AddTable(results.Main, compareColumns)
	family := 0
	for _, a := range averages {
		matches := references.match(a)
		if len(matches) == 0 {
			continue
		}
		family += len(matches)
		s.ScheduleLocal(a.Key, func() *pipeline.Task {
			task := compareKind.Task(compareSpec{matches, family}, a.work.Outputs(results.Main)[0], a.work.Outputs(skewnessOutput)[0])
			task.Files = []setting.File{settings.Against}
			return task
		}, results.Rows{Output: results.Main, Columns: compareColumns, Count: len(matches)})
	}
	s.Notes = references.notes()
	return nil
}

var compareKind = pipeline.Register("compare", func(_ context.Context, job *pipeline.Job, spec compareSpec) error {
	in, err := table.Read(job.Input(0))
	if err != nil {
		return err
	}
	skews, err := table.Read(job.Input(1))
	if err != nil {
		return err
	}
	iterations, names, variables, labels := column.Iteration.Of(in), column.Metric.Of(in), column.Variable.Of(in), column.VariableLabel.Of(in)
	counts, means, sds, errors := column.Replicates.Of(in), column.Mean.Of(in), column.SD.Of(in), column.MCSE.Of(in)
	out := table.NewWriter(job.Output(results.Main), compareColumns)
	for _, m := range spec.Matches {
		i := m.Row
		ours := stats.Estimate{Count: int(counts[i]), Mean: means[i], SD: sds[i], MCSE: errors[i], Skewness: skewness.Of(skews)[i]}
		c := stats.Compare(ours, m.Reference, spec.Family)
		if math.IsInf(c.Z, 0) {
			// Two means that both have no error differ by no number of errors.
			c.Z = math.NaN()
		}
		out.Row(iterations[i], names[i], variables[i], labels[i], means[i], m.Mean, c.Z, string(c.Verdict))
	}
	return out.Close()
})
