package finished

import (
	"iter"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Key names a row of an aggregate or compare table.
type Key struct {
	Cell
	Quantity  Quantity
	Iteration int64
}

// An Estimate is a row of an aggregate table, and of a compare table if it has
// been compared. NaN stands for null.
type Estimate struct {
	Key
	Replicates, Failed int64
	Mean, MCSE         float64
	// Difference is paired with the baseline sampler, if the stage has one.
	Difference, DifferenceMCSE float64
	Reference, Z               float64
	Verdict                    string
}

// Differs reports whether the mean lies further from its reference than chance allows.
func (e Estimate) Differs() bool { return e.Verdict != "" && e.Verdict != string(stats.Agrees) }

// TargetOf is a key to group by.
func TargetOf(e Estimate) Target { return e.Target }

// StageOf is a key to group by: the name of the targets stage.
func StageOf(e Estimate) string { return e.Target.Stage }

// SamplerOf is a key to group by.
func SamplerOf(e Estimate) string { return e.Sampler }

// MetricOf is a key to group by.
func MetricOf(e Estimate) string { return e.Quantity.Metric }

// VariableOf is a key to group by.
func VariableOf(e Estimate) string { return e.Quantity.Variable }

// QuantityOf is a key to group by.
func QuantityOf(e Estimate) Quantity { return e.Quantity }

// Estimates streams the rows of an aggregate or compare table.
func Estimates(run *results.Folder, name string) iter.Seq2[Estimate, error] {
	return func(yield func(Estimate, error) bool) {
		for batch, err := range run.Batches(name) {
			if err != nil {
				yield(Estimate{}, err)
				return
			}
			for _, e := range estimatesOf(batch) {
				if !yield(e, nil) {
					return
				}
			}
		}
	}
}

func estimatesOf(b table.Batch) []Estimate {
	nan := math.NaN()
	metric, variable, iteration := column.Metric.Of(b), column.Variable.Of(b), column.Iteration.Of(b)
	label := orElse(column.VariableLabel, b, "")
	replicates, failed := orElse(column.Replicates, b, 0), orElse(column.Failed, b, 0)
	mean, mcse := column.Mean.Of(b), orElse(column.MCSE, b, nan)
	difference, differenceMCSE := orElse(column.Difference, b, nan), orElse(column.DifferenceMCSE, b, nan)
	reference, z, verdict := orElse(column.Reference, b, nan), orElse(column.Z, b, nan), orElse(column.Verdict, b, "")
	estimates := make([]Estimate, b.Len())
	for i, cell := range Cells(b) {
		estimates[i] = Estimate{
			Key:        Key{cell, Quantity{metric[i], column.Labelled(variable[i], label[i])}, iteration[i]},
			Replicates: replicates[i], Failed: failed[i], Mean: mean[i], MCSE: mcse[i],
			Difference: difference[i], DifferenceMCSE: differenceMCSE[i],
			Reference: reference[i], Z: z[i], Verdict: verdict[i],
		}
	}
	return estimates
}

// orElse fills a column that the table lacks with one value.
func orElse[T table.Scalar](c table.Column[T], b table.Batch, absent T) []T {
	if values := c.Of(b); values != nil {
		return values
	}
	return slices.Repeat([]T{absent}, b.Len())
}

// Final returns an aggregate table's rows at their last iteration, and whether it has earlier ones.
func Final(run *results.Folder, name string) (final []Estimate, checkpoints bool, err error) {
	index := map[Key]int{}
	for e, err := range Estimates(run, name) {
		if err != nil {
			return nil, false, err
		}
		series := Key{Cell: e.Cell, Quantity: e.Quantity}
		i, seen := index[series]
		switch {
		case !seen:
			index[series] = len(final)
			final = append(final, e)
		case e.Iteration > final[i].Iteration:
			final[i] = e
		}
		checkpoints = checkpoints || seen
	}
	return final, checkpoints, nil
}

// Comparisons returns a compare table's rows, with their errors and replicates from the stage's inputs.
func Comparisons(run *results.Folder, name string) ([]Estimate, error) {
	var rows []Estimate
	index := map[Key][]int{}
	for e, err := range Estimates(run, name) {
		if err != nil {
			return nil, err
		}
		index[e.Key] = append(index[e.Key], len(rows))
		rows = append(rows, e)
	}
	for _, input := range run.Experiment.Stage(name).From {
		for e, err := range Estimates(run, input) {
			if err != nil {
				return nil, err
			}
			for _, i := range index[e.Key] {
				rows[i].MCSE, rows[i].Replicates, rows[i].Failed = e.MCSE, e.Replicates, e.Failed
			}
		}
	}
	return rows, nil
}

// Baseline names the sampler that an aggregate stage takes paired differences from, if any.
func Baseline(run *results.Folder, stage string) string {
	var settings results.Aggregation
	_ = run.Experiment.Stage(stage).Decode(&settings) // Settings of any other shape name none.
	return settings.Baseline
}

// Differences returns the other samplers' paired differences from the baseline, as estimates of their own.
func Differences(rows []Estimate, baseline string) []Estimate {
	var differences []Estimate
	for _, e := range rows {
		if e.Sampler != baseline && !math.IsNaN(e.Difference) {
			e.Mean, e.MCSE = e.Difference, e.DifferenceMCSE
			differences = append(differences, e)
		}
	}
	return differences
}

// Subject names what the rows, all of one metric, measure.
func Subject(rows []Estimate) string {
	if len(grouping.Distinct(rows, VariableOf)) > 1 {
		return rows[0].Quantity.Metric
	}
	return rows[0].Quantity.String()
}
