package run

import (
	"iter"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
)

// timesheet holds the tasks that run each cell's shards.
type timesheet []timedTask

type timedTask struct {
	cell *results.Cell
	task *pipeline.Task
}

// noting passes the steps on, and notes those of a cell.
func (s *timesheet) noting(steps iter.Seq[Step]) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for step := range steps {
			if step.Cell != nil {
				*s = append(*s, timedTask{step.Cell, step.Task})
			}
			if !yield(step) {
				return
			}
		}
	}
}

// cellTimes is for when the tasks have run.
func (s timesheet) cellTimes() (times []results.CellTime) {
	for _, t := range s {
		timing := t.task.Timing()
		if timing.Repeats == 0 {
			continue
		}
		if len(times) == 0 || times[len(times)-1].Cell != *t.cell {
			times = append(times, results.CellTime{Cell: *t.cell, Wall: timing.Wall})
		}
		last := &times[len(times)-1]
		last.Shards = append(last.Shards, results.ShardTime{Seconds: timing.Own.Seconds(), Steps: timing.Steps, Replicates: timing.Repeats})
	}
	return times
}
