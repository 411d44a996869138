package cells

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// StoresDraws reports whether every kept draw of every replicate is stored, for metrics to be taken from.
func (e *Ensemble) StoresDraws() bool {
	return e.GivesDraws || e.Keep.Draws && e.Keep.Thin == 1 && e.Below(e.Keep.Replicates) == e.Count
}

// StoredDraws returns the table of each shard's draws, if the ensemble stores them.
func (e *Ensemble) StoredDraws() []pipeline.Output {
	if e.GivesDraws {
		return e.giving.Outputs(chains.Given)
	}
	return e.Work.Outputs(results.Draws)
}

// summariseGiven makes the outcomes and the tables of draws the work of further tasks, one for each that gives draws.
func (e *Ensemble) summariseGiven(s *plan.Stage) {
	e.giving = e.Work
	ours := slices.Clone(e.giving.Writes[1:])
	e.giving.Writes = e.giving.Writes[:1]
	e.Work = s.Schedule(&plan.Work{
		Key: e.Key, Writes: ours,
		Seconds: func() float64 { return e.ReadingSeconds(len(e.Target.Variables())) },
		MakeTasks: func() (tasks []*pipeline.Task) {
			given := e.StoredDraws()
			for i, replicates := range e.Shards() {
				tasks = append(tasks, e.Part(replicates).SummariseTask(given[i]))
			}
			return tasks
		},
	})
}

// ReadingSeconds estimates the CPU time of going through the stored draws of so many variables.
func (e *Ensemble) ReadingSeconds(variables int) float64 {
	return float64(float64(e.Count*len(e.Starts)) * float64(e.Kept()) * float64(variables) * drawSeconds)
}
