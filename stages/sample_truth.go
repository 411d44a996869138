package stages

import (
	"context"
	"errors"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A report reads only tables, so the truth that it draws behind the draws is stored too, at so many points.
const gridPoints, exactDraws = 401, 2000

var marginalColumns = table.NewSchema(column.Variable, column.VariableLabel, column.X, column.Density)

func exactColumns(t forward.Target) table.Schema {
	return table.NewSchema(column.Region, table.Float(t.Variables()[0]), table.Float(t.Variables()[1]))
}

// drawTruth schedules the tables of what is known of a target.
func drawTruth(s *plan.Stage, t *cells.Target) {
	if _, exact := t.Target.(forward.Exact); !exact {
		return
	}
	var writes []results.Rows
	if _, known := t.Target.(forward.Marginal); known {
		writes = append(writes, results.Rows{Output: results.Marginals, Columns: marginalColumns, Count: gridPoints * len(t.Variables())})
	}
	if len(t.Variables()) == 2 {
		writes = append(writes, results.Rows{Output: results.Exact, Columns: exactColumns(t), Count: exactDraws})
	}
	s.ScheduleLocal(t.CellKey(), func() *pipeline.Task { return t.Spec.BuiltBy(truthKind.Task(t.Spec)) }, writes...)
}

var truthKind = pipeline.Register("truth", func(_ context.Context, job *pipeline.Job, spec chains.Target) error {
	target, err := spec.Build(job)
	if err != nil {
		return err
	}
	draws, regions := metrics.ExactDraws(target, exactDraws)
	if _, known := target.(forward.Marginal); known {
		err = writeMarginals(table.NewWriter(job.Output(results.Marginals), marginalColumns), target, draws)
	}
	if draws.Rows() == 2 {
		err = errors.Join(err, writeExact(table.NewWriter(job.Output(results.Exact), exactColumns(target)), draws, regions))
	}
	return err
})

// writeMarginals spans each grid a little beyond the bulk of the draws.
func writeMarginals(out *table.Writer, target forward.Target, draws *lanes.Mat) error {
	labels := forward.LabelsOf(target)
	for v, name := range target.Variables() {
		sorted := stats.Sort(draws.Row(v))
		low, high := sorted.Quantile(0.005), sorted.Quantile(0.995)
		for i := range gridPoints {
			share := math.FMA(1.4, float64(i)/(gridPoints-1), -0.2)
			x := math.FMA(share, high-low, low)
			if density := target.(forward.Marginal).MarginalDensity(v, x); !math.IsNaN(density) {
				out.Row(name, labels[v], x, density)
			}
		}
	}
	return out.Close()
}

func writeExact(out *table.Writer, draws *lanes.Mat, regions lanes.Vec) error {
	for i := range draws.Width() {
		region := int64(table.NullInt)
		if regions != nil {
			region = int64(regions[i]) + 1
		}
		out.Row(region, draws.Row(0)[i], draws.Row(1)[i])
	}
	return out.Close()
}
