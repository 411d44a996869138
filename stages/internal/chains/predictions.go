package chains

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

const (
	// The checks rest on fewestChecked to mostChecked draws, and on fewer for more rows, since nobody asked for their cost.
	fewestChecked, mostChecked, checkedNumbers = 400, 1000, 200_000
	// A check shows the data that so many of its draws replicate, whole.
	replicas = 8
	// predictedDraws is the most that the predictions rest on.
	predictedDraws = 4000
)

var predictedQuantiles = []float64{0.025, 0.25, 0.5, 0.75, 0.975}

var predictionColumns = table.NewSchema(column.Replicate, column.Line, column.Variable, column.Row, column.Observed,
	column.Mean, column.SD, column.Q025, column.Q25, column.Median, column.Q75, column.Q975)

// CheckColumns is the schema of the output [results.Checks].
func CheckColumns() table.Schema {
	schema := slices.Concat(predictionColumns, table.NewSchema(column.XName, column.X, column.Curve))
	for i := range replicas {
		schema = append(schema, table.Float(column.ReplicaPrefix+strconv.Itoa(i+1)).Field())
	}
	return schema
}

// predictiveTables lists those of the shard's tables that hold data drawn from the fitted model.
func (s Shard) predictiveTables(target forward.Target) (tables []results.Rows) {
	if s.Checks {
		tables = append(tables, results.Rows{Output: results.Checks, Columns: CheckColumns(), Count: forward.ExtentOf(target).Checked})
	}
	if s.Predictions {
		tables = append(tables, results.Rows{Output: results.Predictions, Columns: predictionColumns, Count: s.Count * forward.ExtentOf(target).Predicted})
	}
	return tables
}

// A predictionKeeper keeps draws of a block's first replicates, for the table of checks or that of predictions.
type predictionKeeper struct {
	output  string
	samples []*metrics.Sample
}

func (b *block) predictionKeepers() (keepers []keeper) {
	w := b.worker
	for _, t := range w.predictiveTables(w.target) {
		count, draws := b.replicates.Count, predictedDraws
		if t.Output == results.Checks {
			count, draws = b.replicates.Below(w.Pictured+1), min(max(checkedNumbers/t.Count, fewestChecked), mostChecked)
		}
		k := &predictionKeeper{output: t.Output}
		for i := range count {
			k.samples = append(k.samples, metrics.NewSample(w.target, w.Target.Replicates(Range{b.replicates.First + i, 1}), draws))
		}
		keepers = append(keepers, k)
	}
	return keepers
}

func (k *predictionKeeper) watch(b *block) error {
	for lane, sample := range k.samples {
		if span := b.spans[lane]; b.iteration <= span.burnIn || b.iteration > span.last {
			continue
		}
		if err := sample.Add(b.Observe(), lane); err != nil {
			return err
		}
	}
	return nil
}

func (k *predictionKeeper) Code(c *state.Coder) {
	for _, sample := range k.samples {
		c.Values(sample)
	}
}

func (k *predictionKeeper) write(b *block) (err error) {
	for i, sample := range k.samples {
		err = errors.Join(err, k.writeReplicate(b.worker.job.Context(), b.worker, b.replicates.First+i, sample), sample.Close())
	}
	return err
}

func (k *predictionKeeper) writeReplicate(ctx context.Context, w *worker, replicate int, sample *metrics.Sample) error {
	out := w.tables[k.output]
	if k.output == results.Checks {
		return sample.Check(ctx, sample.Draws(), func(row forward.Row, drawn []float64) {
			values := append(w.describe(replicate, row, drawn), textOrNull(row.XName), row.X, textOrNull(row.Curve))
			for i := range replicas {
				values = append(values, drawn[i*len(drawn)/replicas])
			}
			out.Row(values...)
		})
	}
	var undefined []forward.Row
	err := sample.Predict(ctx, sample.Draws(), func(row forward.Row, drawn []float64) {
		if out.Row(w.describe(replicate, row, drawn)...); slices.ContainsFunc(drawn, math.IsNaN) {
			undefined = append(undefined, row)
		}
	})
	if len(undefined) > 0 {
		w.job.Warn(fmt.Sprintf("%d predictions are null, such as that of %s in row %d: under some draws, the arguments of their line are undefined or out of range",
			len(undefined), undefined[0].Variable, undefined[0].Number))
	}
	return err
}

// describe returns the values of [predictionColumns] for the data that were drawn for a row.
func (w *worker) describe(replicate int, row forward.Row, drawn []float64) []any {
	values := []any{replicate, row.Line, row.Variable, row.Number, row.Observed}
	if slices.ContainsFunc(drawn, math.IsNaN) {
		return append(values, make([]any, 2+len(predictedQuantiles))...)
	}
	estimate := stats.Average(drawn)
	values = append(values, finite(estimate.Mean), finite(estimate.SD))
	w.workspace.Sort([][]float64{drawn})
	for _, p := range predictedQuantiles {
		values = append(values, w.workspace.Quantile(p))
	}
	return values
}

func textOrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
