package plan

import (
	"fmt"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
)

// A Replicate is one of a finished run.
type Replicate struct {
	results.Cell
	Number int
	// Follow returns where a stored path leads now, since the run's project may have moved.
	Follow func(path string) string
}

// A Restorer is a kind of stage that takes part in replays.
type Restorer interface {
	// Restore fills s in from its stored settings, with only what concerns the replicate.
	Restore(s *Stage, stored results.Stage, r Replicate) error
}

// Replay plans a replicate again from the manifest alone, whatever has become of the experiment's
// file. It has the target's stage, the stage that ran the replicate, and those that read that one.
func Replay(original *results.Folder, r Replicate) (*Plan, error) {
	p := &Plan{seed: original.Experiment.Seed, replay: true}
	for _, stored := range original.Experiment.Stages {
		needed := stored.Name == r.Target || stored.Name == r.Stage
		if !needed && !slices.Contains(stored.From, r.Stage) {
			continue
		}
		s := &Stage{Name: stored.Name, Seed: p.seed}
		s.kind.Choose(stored.Kind)
		kind, restores := s.kind.Settings.(Restorer)
		if !restores && needed {
			return nil, fmt.Errorf("this program cannot replay the stage %s, which is of the kind %s", stored.Name, stored.Kind)
		} else if !restores {
			continue
		}
		s.Inputs = slices.DeleteFunc(slices.Clone(p.stages), func(input *Stage) bool { return !slices.Contains(stored.From, input.Name) })
		withSecrets, err := original.WholeStage(stored.Name)
		if err != nil {
			return nil, err
		}
		if err := kind.Restore(s, withSecrets, r); err != nil {
			return nil, err
		}
		if err := s.addKeys(); err != nil {
			return nil, err
		}
		p.stages = append(p.stages, s)
	}
	return p, nil
}

// Restored returns the one cell that a stage of a replay takes in.
func Restored[C Cell](s *Stage) C { return s.Inputs[0].cells[0].(C) }
