package cells

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// An Ensemble is all the replicates of one cell.
type Ensemble struct {
	plan.Key
	Target *Target
	// Shard spans all the replicates. Later stages add to its recorded measures.
	chains.Shard
	// Extendable is set if the chains' last states are kept, for a longer run to go on from.
	Extendable bool
	// OwnTask, if set, makes the task of a shard whose algorithm is no sampler.
	OwnTask func(chains.Shard) *pipeline.Task
	// GivesDraws is set if that task writes only chains.Given and its failures. All else is made from those draws.
	GivesDraws bool
	// Imported is set if those draws come from a file, so that no chains run.
	Imported bool
	// Work has a task for each of the shards, with the output chains.Outcomes.
	Work *plan.Work
	// searches is set if the dry run has shown a warm-up.
	searches bool
	// giving has the tasks that give the draws.
	giving *plan.Work
}

// NewEnsemble returns the replicates of a shard, whose rows have this name as their sampler.
func NewEnsemble(t *Target, name string, shard chains.Shard) *Ensemble {
	shard.Target = t.Spec
	e := &Ensemble{Key: plan.Key{Case: t.Case, SamplerName: name}, Target: t, Shard: shard}
	if giver, ok := shard.Sampler.Settings.(Giver); ok {
		e.OwnTask, e.GivesDraws = giver.GivingTask, true
	}
	return e
}

// A Giver is an algorithm that runs elsewhere, and gives only its draws. Its Start returns no sampler.
type Giver interface {
	// GivingTask returns the task that writes [chains.Given] for a shard of one replicate.
	GivingTask(chains.Shard) *pipeline.Task
}

// steps counts the steps of all the chains of one replicate. Under a budget it is an estimate.
func (e *Ensemble) steps() float64 {
	if e.Budget {
		evaluations, _ := samplers.Cost(e.Algorithm(), forward.SpaceOf(e.Target.Target).Dimension())
		return math.Ceil(float64(e.Length()) / max(evaluations, 1))
	}
	return float64(len(e.Starts)) * float64(e.Iterations())
}

// Record has the sampling tasks take a measure that needs every state.
func (e *Ensemble) Record(m chains.Measure) {
	// A fixed order keeps the tasks the same however the measures are listed.
	i, found := slices.BinarySearchFunc(e.Recorded, m, chains.Measure.Compare)
	if !found {
		e.Recorded = slices.Insert(e.Recorded, i, m)
	}
}

// Schedule adds the ensemble's shards to a stage, which hands it on.
func (e *Ensemble) Schedule(s *plan.Stage) {
	e.Work = s.Schedule(&plan.Work{
		Key: e.Key, MakeTasks: e.tasks, Seconds: e.seconds, Writes: e.Tables(e.Target.Target),
		Replicates: e.Count, Steps: float64(e.Count) * e.steps(),
	})
	if e.Imported {
		e.Work.Replicates, e.Work.Steps, e.Work.Seconds = 0, 0, func() float64 { return e.ReadingSeconds(len(e.Target.Variables())) }
	}
	if e.Target.Traits().Outside && !e.GivesDraws {
		e.Work.Evaluations = float64(e.Count) * e.evaluations()
	}
	if e.Fit != nil && e.Target.slowOutside() {
		e.Work.Spread = len(e.Starts)
	}
	if e.GivesDraws {
		e.summariseGiven(s)
	}
	s.Give(e)
}

// tasks returns a task for each shard.
func (e *Ensemble) tasks() []*pipeline.Task {
	makeTask := e.OwnTask
	if makeTask == nil {
		makeTask = func(s chains.Shard) *pipeline.Task { return s.Task(e.Extendable) }
	}
	var tasks []*pipeline.Task
	for _, replicates := range e.Shards() {
		task := chains.Taking(e.Recorded, makeTask(e.Part(replicates)))
		task.Account, task.Steps = e.SamplerName, int64(float64(replicates.Count)*e.steps())
		tasks = append(tasks, task)
	}
	return tasks
}

// A Stored is an ensemble as the manifest holds it.
type Stored struct {
	results.Ensemble
	chains.Settings
	Keep chains.Keep `json:"keep"`
}

// Stored returns the ensemble for the manifest.
func (e *Ensemble) Stored() Stored {
	return Stored{results.Ensemble{Target: e.Case.Stage, Case: e.Case.Label(), Name: e.SamplerName, Grid: e.Grid.Stored(), First: e.First, Replicates: e.Count}, e.Settings, e.Keep}
}

// Restore returns the ensemble of one replicate, with all its draws, for the stage s of a replay.
func (e Stored) Restore(s *plan.Stage, replicate int) *Ensemble {
	restored := NewEnsemble(plan.Restored[*Target](s), e.Name, chains.Shard{
		Settings: e.Settings, Range: chains.Range{First: replicate, Count: 1},
		Keep: chains.Keep{Draws: true, Thin: 1, Replicates: replicate + 1}, Pictured: replicate,
	})
	restored.Grid = plan.RestoreGridPoint(e.Grid)
	return restored
}

// Find decodes the entry that a stage of ensembles has stored for a cell. A kind may have added to [Stored].
func Find[E interface {
	Cell(stage string) results.Cell
}](stage results.Stage, cell results.Cell) (found E, err error) {
	var all []E
	if err := stage.Decode(&all); err != nil {
		return found, err
	}
	return all[slices.IndexFunc(all, func(e E) bool { return e.Cell(stage.Name) == cell })], nil
}
