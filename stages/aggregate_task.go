package stages

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/column"
	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

func aggregateColumns(paired bool) table.Schema {
	schema := table.NewSchema(column.Iteration, column.Metric, column.Variable, column.Replicates, column.Failed,
		column.Mean, column.MCSE, column.SD, column.Min, column.Q05, column.Median, column.Q95, column.Max)
	if paired {
		schema = append(schema, table.NewSchema(column.Difference, column.DifferenceMCSE)...)
	}
	return schema
}

// An aggregate task also gives the skewness of each series, which tests need and no table has.
const (
	skewnessOutput = "skewness"
	skewness       = table.Float("skewness")
)

// An aggregateSpec describes the inputs of an aggregate task: the shards of a
// measurement, and after them those of its baseline, if it has one.
type aggregateSpec struct {
	Layout   layout  `json:"layout"`
	Shards   int     `json:"shards"`
	Baseline *layout `json:"baseline"`
}

var aggregateKind = pipeline.Register("aggregate", func(_ context.Context, job *pipeline.Job, spec aggregateSpec) error {
	ours, finished, err := readSeries(job, spec.Layout, 0, spec.Shards)
	if err != nil {
		return err
	}
	var baseline map[series][]float64
	if spec.Baseline != nil {
		if baseline, _, err = readSeries(job, *spec.Baseline, spec.Shards, job.Inputs()); err != nil {
			return err
		}
	}
	out := table.NewWriter(job.Output(results.Main), aggregateColumns(baseline != nil))
	skews := table.NewWriter(job.Output(skewnessOutput), table.NewSchema(skewness))
	var workspace diagnostics.Workspace
	for i := range spec.Layout.size() {
		s := spec.Layout.series(i)
		mean, sorted := stats.Average(ours[s]), workspace.Sort([][]float64{ours[s]})
		row := []any{s.iteration, s.Metric, s.Variable, mean.Count, spec.Layout.Replicates - finished, mean.Mean, mean.MCSE, mean.SD}
		for _, p := range []float64{0, 0.05, 0.5, 0.95, 1} {
			row = append(row, sorted.Quantile(p))
		}
		if baseline != nil {
			difference := stats.Difference(ours[s], baseline[s])
			row = append(row, difference.Mean, difference.MCSE)
		}
		out.Row(row...)
		skews.Row(mean.Skewness)
	}
	return errors.Join(out.Close(), skews.Close())
})

// readSeries reads the inputs from first up to end. Each series has a value for
// every replicate, which is NaN for those that are not among the finished.
func readSeries(job *pipeline.Job, l layout, first, end int) (bySeries map[series][]float64, finished int, err error) {
	values := slices.Collect(slices.Chunk(slices.Repeat([]float64{math.NaN()}, l.size()*l.Replicates), l.Replicates))
	rows := 0
	for input := first; input < end; input++ {
		for batch, err := range table.Batches(job.Input(input)) {
			if err != nil {
				return nil, 0, err
			}
			replicates := column.Replicate.Of(batch)
			for i, x := range column.Value.Of(batch) {
				values[(rows+i)%len(values)][replicates[i]] = x
			}
			rows += batch.Len()
		}
	}
	bySeries = make(map[series][]float64, len(values))
	for i := range values {
		bySeries[l.series(i)] = values[i]
	}
	return bySeries, rows / len(values), nil
}
