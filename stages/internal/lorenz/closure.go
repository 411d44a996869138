package lorenz

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/lorenz"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

func init() {
	forward.Register("lorenz96_closure", "The posterior of the closure of the reduced Lorenz-96 model, against a simulate stage.",
		func() forward.Model { return &closure{lorenz.DefaultClosure} })
}

// A closure is a [cells.Dependent] whose source is a simulation, and whose prepared input is the observed statistics.
type closure struct{ lorenz.Closure }

// Target always fails, for it is asked only of a model that has no source.
func (*closure) Target() (forward.Target, error) {
	return nil, errors.New("lorenz96_closure takes its constants and covariances from a simulation; add a simulate stage, and name it in this stage's \"from\"")
}

func (c *closure) TargetFrom(source json.RawMessage, prepared io.Reader) (forward.Target, error) {
	var r reference
	if err := json.Unmarshal(source, &r); err != nil {
		return nil, err
	}
	target, err := c.Against(r.Simulation, r.Replicates)
	if err != nil || prepared == nil {
		return target, err
	}
	return target, gob.NewDecoder(prepared).Decode(&target.ObservedStatistics)
}

// RestoreSource simulates the windows again, with no tables.
func (*closure) RestoreSource(s *plan.Stage, t *cells.Target) (cells.Source, error) {
	sim := &simulation{Case: t.Case}
	if err := json.Unmarshal(t.Spec.Source, &sim.reference); err != nil {
		return nil, fmt.Errorf("the manifest's simulation of %s: %w", s.Name, err)
	}
	sim.work = s.Schedule(sim.windows(s.Seed))
	return sim, nil
}

// Prepare schedules the task that sums up the simulation for a target, once for all its samplers.
func (sim *simulation) Prepare(s *plan.Stage, t *cells.Target) (err error) {
	if sim.Perturbation > 0 {
		return s.Node.Get("from").Errorf("the windows of %q all start alike, so they are no sample of the model's climate; calibrate against a stage with no perturbation", sim.Stage)
	}
	model, calibrated := t.Spec.Model.Settings.(*closure)
	if !calibrated {
		return setting.Errorf("kind", "this model takes no simulation; remove the stage's \"from\", or use lorenz96_closure")
	}
	w := s.Schedule(&plan.Work{Key: t.CellKey(), MakeTasks: func() []*pipeline.Task {
		task := observeKind.Task(observeSpec{model.Closure, sim.reference}, sim.work.Outputs(results.Main)...)
		task.Files = model.Files()
		return []*pipeline.Task{task}
	}})
	t.Spec.Prepared = func() pipeline.Output { return w.Outputs(observedOutput)[0] }
	t.Spec.Source, err = json.Marshal(sim.reference)
	return err
}

const observedOutput = "observed"

// An observeSpec says which statistics to take of the windows that are the task's inputs.
type observeSpec struct {
	Closure   lorenz.Closure `json:"closure"`
	Reference reference      `json:"reference"`
}

var observeKind = pipeline.Register("observe", func(ctx context.Context, job *pipeline.Job, spec observeSpec) error {
	target, err := spec.Closure.Against(spec.Reference.Simulation, spec.Reference.Replicates)
	if err != nil {
		return err
	}
	observed, err := target.Gather(storedWindows(ctx, job, spec.Reference.Simulation))
	if err != nil {
		return err
	}
	return gob.NewEncoder(job.Output(observedOutput)).Encode(observed)
})

// storedWindows reads the windows that are the job's inputs, one at a time.
func storedWindows(ctx context.Context, job *pipeline.Job, s lorenz.Simulation) lorenz.Windows {
	sites, _ := s.Sites()
	schema, times := ringColumns("x", sites), 1+s.Samples()
	return func(use func(int, lorenz.Trajectory)) error {
		var window lorenz.Trajectory
		for i := 0; i < job.Inputs() && ctx.Err() == nil; i++ {
			for batch, err := range table.Batches(job.Input(i)) {
				if err != nil {
					return err
				}
				for row, state := range statesOf(batch, schema) {
					if window = append(window, state); len(window) == times {
						use(int(column.Replicate.Of(batch)[row]), window)
						window = nil
					}
				}
			}
		}
		return ctx.Err()
	}
}

func statesOf(batch table.Batch, sites table.Schema) lorenz.Trajectory {
	states := lorenz.NewTrajectory(batch.Len(), len(sites))
	for k, f := range sites {
		for row, x := range table.Float(f.Name).Of(batch) {
			states[row][k] = x
		}
	}
	return states
}
