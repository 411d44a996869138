package stages

import (
	"cmp"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// An ensemble is all the replicates of one cell.
type ensemble struct {
	key
	// Shard spans all the replicates. Later stages add to its recorded measures.
	chains.Shard
	// extendable is set if the chains' last states are kept, for a longer run to go on from.
	extendable bool
	// work has a task for each of shards, with the output chains.Outcomes.
	work *work
}

// steps counts the steps of all the chains of one replicate.
func (e *ensemble) steps() float64 { return float64(len(e.Starts)) * float64(e.Iterations()) }

// record has the sampling tasks take a measure that needs every state.
func (e *ensemble) record(m chains.Measure) {
	// A fixed order keeps the tasks the same however the measures are listed.
	i, found := slices.BinarySearchFunc(e.Recorded, m, func(a, b chains.Measure) int {
		return cmp.Or(cmp.Compare(a.Metric, b.Metric), cmp.Compare(a.Variable, b.Variable))
	})
	if !found {
		e.Recorded = slices.Insert(e.Recorded, i, m)
	}
}

// runChains schedules the shards of an ensemble.
func (s *stage) runChains(e *ensemble) {
	e.work = &work{key: e.key, makeTasks: e.tasks, seconds: e.seconds, writes: e.Tables(e.target.Target)}
	e.work.cell = &results.Cell{Stage: s.name, Target: e.target.stage, Case: e.target.values.String(), Sampler: e.sampler}
	s.schedule(e.work)
}

// tasks returns a task for each shard.
func (e *ensemble) tasks() []*pipeline.Task {
	var tasks []*pipeline.Task
	for _, replicates := range e.shards() {
		task := e.Part(replicates).Task(e.extendable)
		task.Account, task.Steps = e.sampler, int64(float64(replicates.Count)*e.steps())
		tasks = append(tasks, task)
	}
	return tasks
}

// A resolvedEnsemble is an ensemble as the manifest holds it.
type resolvedEnsemble struct {
	Target string `json:"target"`
	Case   string `json:"case"`
	Name   string `json:"name"`
	chains.Settings
	First      int         `json:"first_replicate,omitempty"`
	Replicates int         `json:"replicates"`
	Keep       chains.Keep `json:"keep"`
}

func (e *ensemble) resolve() resolvedEnsemble {
	return resolvedEnsemble{e.target.stage, e.target.values.String(), e.sampler, e.Settings, e.First, e.Count, e.Keep}
}
