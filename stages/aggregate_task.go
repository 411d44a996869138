package stages

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

func aggregateColumns(paired bool) table.Schema {
	schema := table.NewSchema(column.Iteration, column.Metric, column.Variable, column.VariableLabel, column.Replicates, column.Failed,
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

// An aggregateSpec describes the inputs of an aggregate task: the outputs of a
// measurement, and after them those of its baseline, if it has one.
type aggregateSpec struct {
	Layout   layout  `json:"layout"`
	Inputs   int     `json:"inputs"`
	Baseline *layout `json:"baseline"`
}

// counterpart returns the baseline's series to subtract from s: the last from
// the last, wherever each ends, and otherwise that of the same iteration.
func (spec aggregateSpec) counterpart(s series) series {
	if s.iteration == spec.Layout.last() {
		s.iteration = spec.Baseline.last()
	}
	return s
}

var aggregateKind = pipeline.Register("aggregate", func(_ context.Context, job *pipeline.Job, spec aggregateSpec) error {
	ours, err := readSeries(job, spec.Layout, 0, spec.Inputs)
	if err != nil {
		return err
	}
	var baseline measured
	if spec.Baseline != nil {
		if baseline, err = readSeries(job, *spec.Baseline, spec.Inputs, job.Inputs()); err != nil {
			return err
		}
	}
	out := table.NewWriter(job.Output(results.Main), aggregateColumns(spec.Baseline != nil))
	skews := table.NewWriter(job.Output(skewnessOutput), table.NewSchema(skewness))
	var workspace diagnostics.Workspace
	for i := range spec.Layout.size() {
		s := spec.Layout.series(i)
		values := ours.values[s]
		mean, sorted := stats.Average(values), workspace.Sort([][]float64{values})
		row := []any{s.iteration, s.Metric, s.Variable, s.Label, mean.Count, spec.Layout.Replicates - ours.finished, mean.Mean, mean.MCSE, mean.SD}
		for _, p := range []float64{0, 0.05, 0.5, 0.95, 1} {
			row = append(row, sorted.Quantile(p))
		}
		if spec.Baseline != nil {
			difference := pairedDifference(values, baseline.values[spec.counterpart(s)])
			row = append(row, difference.Mean, difference.MCSE)
		}
		out.Row(row...)
		skews.Row(mean.Skewness)
	}
	return errors.Join(out.Close(), skews.Close())
})

// pairedDifference is undefined if some replicate has ∞ − ∞, since the others are no fair sample.
func pairedDifference(ours, baseline []float64) stats.Estimate {
	for i := range min(len(ours), len(baseline)) {
		if math.IsInf(ours[i], 0) && ours[i] == baseline[i] {
			return stats.Average(nil)
		}
	}
	return stats.Difference(ours, baseline)
}

// measured holds a measurement's rows.
type measured struct {
	// values has a number for every replicate. It is NaN for those that are not
	// among the finished, and for all in a series that is void.
	values   map[series][]float64
	finished int
}

// readSeries reads the inputs from first up to end, which [measurement.outputs] lists.
func readSeries(job *pipeline.Job, l layout, first, end int) (measured, error) {
	values := slices.Collect(slices.Chunk(slices.Repeat([]float64{math.NaN()}, l.size()*l.Replicates), l.Replicates))
	rows, void := 0, map[int64]bool{}
	for input := first; input < end; input++ {
		for batch, err := range table.Batches(job.Input(input)) {
			if err != nil {
				return measured{}, err
			}
			for _, i := range voidSeries.Of(batch) {
				void[i] = true
			}
			replicates := column.Replicate.Of(batch)
			for i, x := range column.Value.Of(batch) {
				values[(rows+i)%len(values)][replicates[i]] = x
			}
			rows += len(replicates)
		}
	}
	m := measured{make(map[series][]float64, len(values)), rows / len(values)}
	for i := range values {
		if void[int64(i)] {
			values[i] = slices.Repeat([]float64{math.NaN()}, l.Replicates)
		}
		m.values[l.series(i)] = values[i]
	}
	return m, nil
}
