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
	targets, cases, samplers := batch.Texts(column.Target), batch.Texts(column.Case), batch.Texts(column.Sampler)
	key, label := Key{Table: name}, ""
	return func(row int) Key {
		if cases.At(row) != label || targets.At(row) != key.Target || samplers.At(row) != key.Sampler {
			label, key.Target, key.Sampler = cases.At(row), strings.Clone(targets.At(row)), strings.Clone(samplers.At(row))
			key.Case = sortedCase(strings.Clone(label))
		}
		return key
	}
}

// sortedCase spells a case alike in whatever order a file lists its values.
func sortedCase(label string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(label, ",")), ",")
}

func (r *Run) readSeries(t results.Table) error {
	// The case values only repeat the case.
	columns := []string{string(column.Target), string(column.Case), string(column.Sampler)}
	for _, f := range t.Columns {
		columns = append(columns, f.Name)
	}
	// Each replicate has its series in the same order, so a row's is most likely the one that followed the last row's before.
	index, follows, i := map[Key]int{}, slices.Repeat([]int{0}, len(r.Series)+1), len(r.Series)
	for batch, err := range r.Folder.Batches(t.Name, columns...) {
		if err != nil {
			return err
		}
		cell, values, replicates := cellKeys(t.Name, batch), column.Value.Of(batch), column.Replicate.Of(batch)
		metrics, variables, labels, iterations := batch.Texts(column.Metric), batch.Texts(column.Variable), batch.Texts(column.VariableLabel), column.Iteration.Of(batch)
		for row, value := range values {
			key := cell(row)
			key.Metric, key.Variable, key.Iteration = metrics.At(row), variables.At(row), iterations[row]
			if follows[i] >= len(r.Series) || r.Series[follows[i]].Key != key {
				next, found := index[key]
				if !found {
					key.Metric, key.Variable, next = strings.Clone(key.Metric), strings.Clone(key.Variable), len(r.Series)
					index[key], follows, r.Series = next, append(follows, 0), append(r.Series, Series{Key: key, Label: strings.Clone(labels.At(row))})
					// It is likely to have as many replicates as the first series.
					r.Series[next].Values = make([]float64, 0, len(r.Series[0].Values))
				}
				follows[i] = next
			}
			i = follows[i]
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
