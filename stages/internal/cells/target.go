// Package cells holds the cells that several kinds of stage share: a [Target], and
// an [Ensemble] of replicates on one.
package cells

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/drawsfile"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// A Target is one case of a targets stage.
type Target struct {
	*plan.Case
	forward.Target
	// Spec is what a task builds the target from.
	Spec chains.Target
	// Model is where the experiment gives the model.
	Model config.Node
}

// Traits are those of the built target.
func (t *Target) Traits() forward.Traits { return forward.TraitsOf(t.Target) }

// slowOutside reports whether another process takes a millisecond or more for a
// point. Lanes then gain nothing, and replicates are better spread over the jobs.
func (t *Target) slowOutside() bool {
	return t.Traits().Outside && t.Traits().Seconds >= 1e-3
}

// A Source is a cell that targets can rest on, such as a simulation.
type Source interface {
	plan.Cell
	// Prepare schedules in s the inputs that t takes from the source, and puts both in its spec.
	Prepare(s *plan.Stage, t *Target) error
}

// A Dependent is a model that rests on a source.
type Dependent interface {
	chains.Dependent
	// RestoreSource schedules in s, for a replay, the source that the spec of t describes.
	RestoreSource(s *plan.Stage, t *Target) (Source, error)
}

// SelectDraws finds the target's rows in a file of draws.
func (t *Target) SelectDraws(file setting.File, read datafile.Options) (*drawsfile.Draws, error) {
	return drawsfile.Select(file, read, t.Stage, t.Label(), t.Stored().Values, t.Variables())
}
