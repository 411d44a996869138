package stages

import (
	"context"
	"encoding/gob"

	"github.com/roadrunner/roadrunner/forward/lorenz"
	"github.com/roadrunner/roadrunner/internal/column"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

const evidenceOutput = "evidence"

// gatherEvidence schedules the task that sums up a target's simulation, once for all its samplers.
func (s *stage) gatherEvidence(t *target) {
	spec := t.spec
	w := s.schedule(&work{key: t.cellKey(), makeTasks: single(func() *pipeline.Task {
		return spec.BuiltBy(evidenceKind.Task(spec, t.nature.work.outputs(results.Main)...))
	})})
	t.spec.Evidence = func() pipeline.Output { return w.outputs(evidenceOutput)[0] }
}

var evidenceKind = pipeline.Register("evidence", func(ctx context.Context, job *pipeline.Job, spec chains.Target) error {
	target, err := spec.Calibration()
	if err != nil {
		return err
	}
	evidence, err := target.Gather(storedWindows(ctx, job, spec.Nature.Simulation))
	if err != nil {
		return err
	}
	return gob.NewEncoder(job.Output(evidenceOutput)).Encode(evidence)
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
