package gate

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/column"
	"github.com/roadrunner/roadrunner/internal/results"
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
	run := &Run{Better: folder.Experiment.Metrics}
	measured := measuredStages(folder.Experiment)
	for _, t := range folder.Tables {
		run.Tables = append(run.Tables, Table{Name: t.Name, Digest: fmt.Sprint(t.Parts), Measured: measured[t.Stage]})
		switch {
		case t.Output() != results.Main:
		case t.Kind == results.Metrics:
			err = run.readSeries(folder, t.Name)
		case t.Columns.Index(string(column.Failed)) >= 0 && t.Columns.Index(string(column.Metric)) < 0:
			err = run.readFailures(folder, t.Name)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(run.Tables, func(a, b Table) int { return strings.Compare(a.Name, b.Name) })
	for _, t := range folder.SamplerTimes() {
		if t.Steps > 0 {
			run.Times = append(run.Times, Amount{Key{Table: t.Group, Sampler: t.Account, Metric: "ns per step"}, 1e9 * t.Seconds / float64(t.Steps)})
		}
	}
	return run, nil
}

// measuredStages finds the metrics stages, all that they come from, and all that comes from them.
func measuredStages(e results.Experiment) map[string]bool {
	measured, after := map[string]bool{}, map[string]bool{}
	for _, s := range e.Stages {
		if s.Kind == results.Metrics {
			maps.Copy(measured, e.Upstream(s.Name))
		}
		if s.Kind == results.Metrics || slices.ContainsFunc(s.From, func(input string) bool { return after[input] }) {
			measured[s.Name], after[s.Name] = true, true
		}
	}
	return measured
}

// cellKeys returns a function that gives the cell of a batch's row.
func cellKeys(name string, batch table.Batch) func(row int) Key {
	targets, cases, samplers := column.Target.Of(batch), column.Case.Of(batch), column.Sampler.Of(batch)
	var label, sorted string
	return func(row int) Key {
		if cases[row] != label {
			// The order in which a file lists a case's values does not make it another case.
			label = cases[row]
			sorted = strings.Join(slices.Sorted(strings.SplitSeq(label, ",")), ",")
		}
		return Key{Table: name, Target: targets[row], Case: sorted, Sampler: samplers[row]}
	}
}

func (r *Run) readSeries(folder *results.Folder, name string) error {
	index := map[Key]int{}
	for batch, err := range folder.Batches(name) {
		if err != nil {
			return err
		}
		cell, values, replicates := cellKeys(name, batch), column.Value.Of(batch), column.Replicate.Of(batch)
		metrics, variables, iterations := column.Metric.Of(batch), column.Variable.Of(batch), column.Iteration.Of(batch)
		for row, value := range values {
			key := cell(row)
			key.Metric, key.Variable, key.Iteration = metrics[row], variables[row], iterations[row]
			i, found := index[key]
			if !found {
				i, index[key] = len(r.Series), len(r.Series)
				r.Series = append(r.Series, Series{Key: key})
			}
			r.Series[i].set(int(replicates[row]), value)
		}
	}
	return nil
}

func (s *Series) set(replicate int, value float64) {
	for len(s.Values) <= replicate {
		s.Values = append(s.Values, math.NaN())
	}
	s.Values[replicate] = value
	if math.IsNaN(value) {
		s.Nulls = append(s.Nulls, replicate)
	}
}

// readFailures reads a table with a row for each cell, as a sample stage has.
func (r *Run) readFailures(folder *results.Folder, name string) error {
	batch, err := folder.Read(name)
	if err != nil {
		return err
	}
	cell, finished := cellKeys(name, batch), column.Replicates.Of(batch)
	for row, failed := range column.Failed.Of(batch) {
		key := cell(row)
		key.Metric = "share failed"
		r.Failed = append(r.Failed, Amount{key, float64(failed) / float64(failed+finished[row])})
	}
	return nil
}
