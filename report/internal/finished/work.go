package finished

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/results"
)

// Work tells what the replicates behind an aggregate table had spent at each checkpoint. What is not known is NaN.
type Work struct {
	// Budgeted is set if some cell has a budget, and Wall if some time is wall time.
	Budgeted, Wall bool

	budgets map[Cell]bool
	// evaluations holds the means of that metric, and seconds the mean time of a whole replicate.
	evaluations map[checkpoint]float64
	seconds     map[Cell]float64
	last        map[Cell]int64
}

type checkpoint struct {
	Cell
	iteration int64
}

// ReadWork reads that of an aggregate table.
func ReadWork(run *results.Folder, name string) (w Work, err error) {
	w = Work{budgets: map[Cell]bool{}, evaluations: map[checkpoint]float64{}, seconds: map[Cell]float64{}, last: map[Cell]int64{}}
	feeding := run.Experiment.Upstream(name)
	for _, stage := range run.Experiment.Stages {
		if !feeding[stage.Name] || stage.Kind != results.Sample {
			continue
		}
		var ensembles []results.Sampling
		if err := stage.Decode(&ensembles); err != nil {
			return w, err
		}
		for _, e := range ensembles {
			w.budgets[Cell{Target{e.Target, e.Case}, e.Name}], w.Budgeted = e.Budget, w.Budgeted || e.Budget
		}
	}
	for _, c := range run.CellTimes {
		if total := c.Total(); feeding[c.Stage] {
			w.seconds[Cell{Target{c.Target, c.Case}, c.Sampler}], w.Wall = total.Seconds/float64(total.Replicates), w.Wall || c.Wall
		}
	}
	for e, err := range Estimates(run, name) {
		if err != nil {
			return w, err
		}
		if w.last[e.Cell] = max(w.last[e.Cell], e.Iteration); e.Quantity.Metric == "evaluations" {
			w.evaluations[checkpoint{e.Cell, e.Iteration}] = e.Mean
		}
	}
	return w, nil
}

// Iteration is not known under a budget, where the column of that name counts evaluations.
func (w Work) Iteration(e Estimate) float64 {
	if w.budgets[e.Cell] {
		return math.NaN()
	}
	return float64(e.Iteration)
}

// Evaluations is known if it was measured or budgeted.
func (w Work) Evaluations(e Estimate) float64 {
	return w.evaluationsAt(checkpoint{e.Cell, e.Iteration})
}

func (w Work) evaluationsAt(c checkpoint) float64 {
	if mean, measured := w.evaluations[c]; measured {
		return mean
	} else if w.budgets[c.Cell] {
		return float64(c.iteration)
	}
	return math.NaN()
}

// Seconds shares a replicate's time out by its evaluations.
func (w Work) Seconds(e Estimate) float64 {
	seconds, timed := w.seconds[e.Cell]
	if !timed {
		return math.NaN()
	}
	return seconds * w.Evaluations(e) / w.evaluationsAt(checkpoint{e.Cell, w.last[e.Cell]})
}

// TimeNote is the sentences of a caption that say what the times are.
func (w Work) TimeNote() string {
	note := " The time is a replicate's own in this run, shared out over the checkpoints by their evaluations."
	if w.Wall {
		note += " For another process it is wall time, and else CPU time."
	}
	return note
}
