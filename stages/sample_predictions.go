package stages

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
)

// askForDrawnData has the ensembles write the predictions that their models ask for, and fits their checks.
// Nobody asks for those, so they give way to a case value that has the name of one of their columns.
func askForDrawnData(ensembles []*cells.Ensemble) {
	columns := chains.CheckColumns()
	collides := slices.ContainsFunc(ensembles, func(e *cells.Ensemble) bool { return e.Fit != nil && e.Collides(columns) })
	for _, e := range ensembles {
		extent := forward.ExtentOf(e.Target.Target)
		e.Checks, e.Predictions = e.Fit != nil && extent.Checked > 0 && !collides, extent.Predicted > 0 && !e.GivesDraws
	}
}
