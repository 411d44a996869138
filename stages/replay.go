package stages

import (
	"fmt"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// A Replay is the plan that runs one replicate of a finished run again, with
// all its draws, its history and its metrics.
type Replay struct {
	*Plan
	original  *results.Folder
	replicate plan.Replicate
	key       plan.Key
}

// NewReplay plans from the run's manifest alone, whatever has become of the experiment's file.
func NewReplay(original *results.Folder, selection Selection) (*Replay, error) {
	cell, err := selection.find(original)
	if err != nil {
		return nil, err
	}
	replicate := plan.Replicate{Cell: cell, Number: selection.Replicate}
	replicate.Follow = func(path string) string { return original.Experiment.Origin.Follow(path, original.Dir) }
	p, err := plan.Replay(original, replicate)
	if err != nil {
		return nil, err
	}
	return &Replay{p, original, replicate, p.Cells(cell.Stage)[0].CellKey()}, nil
}

// String names the replicate and its cell.
func (r *Replay) String() string { return fmt.Sprintf("replicate %d of %v", r.replicate.Number, r.key) }
