package stages

import (
	"context"
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

var metricColumns = table.NewSchema(column.Replicate, column.Iteration, column.Metric, column.Variable, column.VariableLabel, column.Value)

// A measureSpec says how to turn a shard's outcomes into rows of a metrics table.
type measureSpec struct {
	Target      chains.Target    `json:"target"`
	Replicates  chains.Range     `json:"replicates"`
	Checkpoints []int            `json:"checkpoints"`
	Measures    []chains.Measure `json:"measures"`
	// Recorded lists the measures that the shard took as it ran.
	Recorded []chains.Measure `json:"recorded"`
	// Stored lists those to take from the shard's draws, which are then the second input.
	Stored      []chains.Measure `json:"stored"`
	Derivations []derivation     `json:"derivations"`
}

var measureKind = pipeline.Register("measure", func(ctx context.Context, job *pipeline.Job, spec measureSpec) error {
	outcomes, err := chains.ReadOutcomes(job.Input(0))
	if err != nil || len(outcomes) == 0 {
		return err
	}
	target, err := spec.Target.Build(job)
	if err != nil {
		return err
	}
	subject := metrics.Subject{Target: target, Replicates: spec.Target.Replicates(spec.Replicates)}
	if spec.Stored != nil {
		if err := chains.MeasureStored(ctx, job, job.Input(1), subject, spec.Stored, outcomes); err != nil {
			return err
		}
		spec.Recorded = append(spec.Recorded, spec.Stored...)
	}
	if err := writeLOOScores(job, outcomes); err != nil {
		return err
	}
	quantities, derived := derive(quantitiesOf(spec.Measures, target), spec.Derivations)
	values, void, err := spec.values(ctx, subject, outcomes, derived)
	if err != nil {
		return err
	}
	if err := reportVoid(job, void, quantities); err != nil {
		return err
	}
	var iterations []int64
	var names, variables, labels []string
	for _, iteration := range spec.Checkpoints {
		for _, q := range quantities {
			iterations, names = append(iterations, int64(iteration)), append(names, q.Metric)
			variables, labels = append(variables, q.Variable), append(labels, q.Label)
		}
	}
	out := table.NewWriter(job.Output(results.Main), metricColumns)
	for i, o := range outcomes {
		column.Replicate.Repeat(out, int64(o.Final().Replicate), len(iterations))
		column.Iteration.Append(out, iterations...)
		column.Metric.Append(out, names...)
		column.Variable.Append(out, variables...)
		column.VariableLabel.Append(out, labels...)
		column.Value.Append(out, values[i]...)
	}
	return out.Close()
})

// values returns, for each outcome, every quantity at every checkpoint, and the series that are void.
func (spec measureSpec) values(ctx context.Context, subject metrics.Subject, outcomes []chains.Outcome, derived []derivedQuantity) (values [][]float64, void []int64, err error) {
	quantities := len(spec.Measures) + len(derived)
	size := len(spec.Checkpoints) * quantities
	values = slices.Collect(slices.Chunk(make([]float64, len(outcomes)*size), size))
	batch, rows := metrics.Batch{Subject: subject, Summaries: make([]metrics.Summary, len(outcomes))}, make([][]float64, len(outcomes))
	for c := range spec.Checkpoints {
		for i, o := range outcomes {
			batch.Summaries[i], rows[i] = o.Summaries[c].Summary, values[i][c*quantities:]
		}
		isVoid := make([]bool, quantities)
		for j, m := range spec.Measures {
			batch.Variable = m.Variable
			series, err := spec.take(m, batch, outcomes, c)
			if err != nil {
				return nil, nil, fmt.Errorf("measuring %s: %w", m.Metric, err)
			}
			isVoid[j] = voidUndefined(m, series, outcomes, c)
			for i := range rows {
				rows[i][j] = series[i]
			}
		}
		for j, q := range derived {
			if err := q.fill(rows, len(spec.Measures)+j); err != nil {
				return nil, nil, err
			}
			isVoid[len(spec.Measures)+j] = slices.ContainsFunc(q.operands, func(operand int) bool { return isVoid[operand] })
		}
		for j := range isVoid {
			if isVoid[j] {
				void = append(void, int64(c*quantities+j))
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	return values, void, nil
}

// take returns one measure of each outcome at the checkpoint with index c.
func (spec measureSpec) take(m chains.Measure, batch metrics.Batch, outcomes []chains.Outcome, c int) ([]float64, error) {
	if metric, _ := metrics.Lookup(m.Metric); metric.FromSummaries != nil {
		return metric.FromSummaries(batch)
	}
	series, recorded := make([]float64, len(outcomes)), slices.IndexFunc(spec.Recorded, func(r chains.Measure) bool { return r.Compare(m) == 0 })
	for i, o := range outcomes {
		series[i] = o.Summaries[c].Recorded[recorded]
	}
	return series, nil
}
