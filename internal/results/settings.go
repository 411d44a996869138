package results

import (
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/table"
)

// A Case begins each entry in the settings of a targets stage.
type Case struct {
	Label  string                     `json:"case"`
	Values setting.Named[table.Value] `json:"values,omitempty"`
}

// An Ensemble begins each entry in the settings of a stage that runs chains.
type Ensemble struct {
	Target string `json:"target"`
	Case   string `json:"case"`
	// Name is what the rows have as their sampler.
	Name       string `json:"name"`
	First      int    `json:"first_replicate,omitempty"`
	Replicates int    `json:"replicates"`
}

// Cell names the ensemble, which is one of the stage's.
func (e Ensemble) Cell(stage string) Cell { return Cell{stage, e.Target, e.Case, e.Name} }
