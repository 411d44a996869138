package results

import (
	"encoding/json"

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
	Name string `json:"name"`
	// Grid holds the settings that the sampler takes from its grid.
	Grid       setting.Named[table.Value] `json:"grid,omitempty"`
	First      int                        `json:"first_replicate,omitempty"`
	Replicates int                        `json:"replicates"`
}

// Cell names the ensemble, which is one of the stage's.
func (e Ensemble) Cell(stage string) Cell { return Cell{stage, e.Target, e.Case, e.Name} }

// An Aggregation is the settings of an aggregate stage.
type Aggregation struct {
	From     []string `json:"from" help:"The metrics stages to aggregate."`
	Baseline string   `json:"baseline,omitempty" help:"A sampler to subtract from the others, replicate by replicate."`
}

// The types below hold what readers need of settings that samplers and models declare, and
// that readers may not import. A test in stages holds each field to what is written.

// A Kind is a sampler or a model, with some of its settings.
type Kind[Settings any] struct {
	Kind     string   `json:"kind"`
	Settings Settings `json:"settings"`
}

// A Sampling is an entry in the settings of a sample stage.
type Sampling struct {
	Ensemble
	Sampler Kind[Tuning] `json:"sampler"`
	// Budget is set if the iterations in its metrics count evaluations.
	Budget bool `json:"budget"`
}

// A Length is the same entry, with how long its chains are.
type Length struct {
	Ensemble
	Starts      []json.RawMessage `json:"starts"`
	BurnIn      int               `json:"burn_in"`
	Checkpoints []int             `json:"checkpoints"`
	Budget      bool              `json:"budget"`
	Fit         struct {
		Automatic bool `json:"automatic"`
	} `json:"fit"`
}

// Tuning holds a sampler's covariance, which is nil unless it was given.
type Tuning struct {
	Covariance *setting.Covariance `json:"covariance"`
}

// A Simulation is an entry in the settings of a simulate stage.
type Simulation struct {
	Case         string       `json:"case"`
	Address      string       `json:"address"`
	Model        Kind[Lorenz] `json:"model"`
	KeepFast     int          `json:"keep_fast"`
	Perturbation float64      `json:"perturbation"`
}

// Lorenz holds the sizes of a Lorenz-96 model's rings, and the closure of a reduced one.
type Lorenz struct {
	K     int       `json:"k"`
	J     int       `json:"j"`
	Theta []float64 `json:"theta"`
}

// A Calibration is an entry in the settings of a targets stage that comes from a simulate stage.
type Calibration struct {
	Case      string             `json:"case"`
	Model     Kind[Observations] `json:"model"`
	Reference Simulation         `json:"nature"`
}

// Observations holds the length of time that a closure is calibrated on, or 0 for the default.
type Observations struct {
	Window float64 `json:"window"`
}
