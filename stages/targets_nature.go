package stages

import (
	"context"
	"encoding/gob"
	"slices"

	"github.com/roadrunner/roadrunner/forward/lorenz"
	"github.com/roadrunner/roadrunner/internal/column"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// simulationsOf returns the cases of the simulate stage that a targets stage comes from, if any.
func simulationsOf(s *stage) ([]*simulation, error) {
	from := s.node.Get("from")
	if len(s.inputs) == 0 {
		return nil, nil
	} else if len(s.inputs) > 1 {
		return nil, from.Errorf("a targets stage takes one simulate stage; give that one cases, or give each its own targets stage")
	}
	simulations, err := gather[*simulation](s, "a simulate stage")
	if err == nil && slices.ContainsFunc(simulations, func(sim *simulation) bool { return sim.Perturbation > 0 }) {
		err = from.Errorf("the windows of %q all start alike, so they are no sample of the model's climate; calibrate against a stage with no perturbation", s.inputs[0].name)
	}
	return simulations, err
}

// targetsOf returns a target, not yet built, for each of the stage's own cases within each case of its input.
func targetsOf(s *stage) ([]*target, error) {
	simulations, err := simulationsOf(s)
	if err != nil {
		return nil, err
	}
	if simulations == nil {
		return casesWithin(s, &target{}, nil)
	}
	var targets []*target
	for _, sim := range simulations {
		within, err := casesWithin(s, sim.target, sim)
		if err != nil {
			return nil, err
		}
		if targets = append(targets, within...); len(targets) > maxCases {
			return nil, s.nameNode.Errorf("with those of %q, the stage has more than %d cases; give fewer", sim.target.stage, maxCases)
		}
	}
	return targets, nil
}

func casesWithin(s *stage, outer *target, sim *simulation) (targets []*target, err error) {
	list, err := readCases(s.node, outer.values, outer.columns)
	if err != nil {
		return nil, config.InCase(err, outer.values)
	}
	for _, values := range list.cases {
		targets = append(targets, &target{stage: s.name, values: values, columns: list.columns, nature: sim})
	}
	return targets, nil
}

const evidenceOutput = "evidence"

// gatherEvidence schedules the task that sums up a target's simulation, once for all its samplers.
func (s *stage) gatherEvidence(t *target) {
	spec := t.spec
	w := s.schedule(&work{key: t.cellKey(), makeTasks: single(func() *pipeline.Task {
		return spec.BuiltBy(evidenceKind.Task(spec, t.nature.work.outputs(mainOutput)...))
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
