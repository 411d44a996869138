package gate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// Load reads the finished run in dir.
func Load(dir string) (*Run, error) {
	folder, err := results.Open(dir)
	if err != nil {
		return nil, err
	}
	if folder.Outdated {
		return nil, fmt.Errorf("the latest run in %s has not finished, so its tables are from an earlier one: run it again", dir)
	}
	run := &Run{Folder: folder}
	for _, t := range folder.Tables {
		switch {
		case t.IsMainOf(results.Metrics):
			err = run.readSeries(t)
		case t.Output() == results.Main && folder.Has(t.Stage, results.Failures) && t.Columns.Index(string(column.Failed)) >= 0:
			err = run.readReviews(t)
		}
		if err != nil {
			return nil, err
		}
	}
	return run, nil
}

// cellKeys returns a function that gives the cell of a batch's row.
func cellKeys(name string, batch table.Batch) func(row int) Key {
	targets, cases, samplers := column.Target.Of(batch), column.Case.Of(batch), column.Sampler.Of(batch)
	var label, sorted string
	return func(row int) Key {
		if cases[row] != label {
			label, sorted = cases[row], sortedCase(cases[row])
		}
		return Key{Table: name, Target: targets[row], Case: sorted, Sampler: samplers[row]}
	}
}

// sortedCase spells a case alike in whatever order a file lists its values.
func sortedCase(label string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(label, ",")), ",")
}

func (r *Run) readSeries(t results.Table) error {
	index := map[Key]int{}
	for batch, err := range r.Folder.Batches(t.Name) {
		if err != nil {
			return err
		}
		cell, values, replicates := cellKeys(t.Name, batch), column.Value.Of(batch), column.Replicate.Of(batch)
		metrics, variables, iterations := column.Metric.Of(batch), column.Variable.Of(batch), column.Iteration.Of(batch)
		labels := column.VariableLabel.Of(batch)
		for row, value := range values {
			key := cell(row)
			key.Metric, key.Variable, key.Iteration = metrics[row], variables[row], iterations[row]
			i, found := index[key]
			if !found {
				i, index[key] = len(r.Series), len(r.Series)
				r.Series = append(r.Series, Series{Key: key})
				// An earlier release stored no labels.
				if labels != nil {
					r.Series[i].Label = labels[row]
				}
			}
			r.Series[i].set(int(replicates[row]), value)
		}
	}
	return nil
}

// readReviews reads a table with a row for each cell, as a sample stage has.
func (r *Run) readReviews(t results.Table) error {
	failed, err := r.readFailures(t)
	if err != nil {
		return err
	}
	batch, err := r.Folder.Read(t.Name)
	if err != nil {
		return err
	}
	cell, rhats := cellKeys(t.Name, batch), column.Rhat.Of(batch)
	finished, unfinished := column.Replicates.Of(batch), column.Failed.Of(batch)
	for row := range batch.Len() {
		review := Review{Key: cell(row), Replicates: int(finished[row] + unfinished[row]), Troubled: map[string]Share{}, Rhat: math.NaN()}
		review.Failed = failed[review.Key]
		if rhats != nil {
			review.Rhat = rhats[row]
		}
		for _, trouble := range troubles {
			if counts := trouble.Of(batch); counts != nil && counts[row] != table.NullInt {
				review.Troubled[string(trouble)] = Share{int(counts[row]), review.Replicates}
			}
		}
		r.Reviews = append(r.Reviews, review)
	}
	return nil
}

// readFailures lists the failed replicates of each cell of a stage's main table.
func (r *Run) readFailures(main results.Table) (map[Key][]int, error) {
	failed := map[Key][]int{}
	for batch, err := range r.Folder.Batches(results.TableName(main.Stage, results.Failures)) {
		if err != nil {
			return nil, err
		}
		cell := cellKeys(main.Name, batch)
		for row, replicate := range column.Replicate.Of(batch) {
			failed[cell(row)] = append(failed[cell(row)], int(replicate))
		}
	}
	return failed, nil
}
