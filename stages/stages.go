// Package stages turns an experiment's stages into tasks and tables.
//
// [NewPlan] checks every stage for every case and runs nothing. Cells flow from
// stage to stage, each with the key that its rows will have:
//
//	simulate   gives a simulation of Lorenz-96 for each case
//	targets    gives a target for each case
//	sample     gives an ensemble of replicates for each target and sampler
//	import     gives an ensemble of draws that were made elsewhere
//	anneal     gives an ensemble of annealed replicates for each target
//	metrics    gives a measurement of each ensemble
//	aggregate  gives an average of each measurement
//	compare    tests averages against reference values
//	script     makes a table of other tables, as a [Kind] of your own does
//
// Each kind builds on internal/plan, which says how to add one.
package stages

import (
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	_ "github.com/roadrunner/roadrunner/stages/internal/anneal" // registers its kind
	_ "github.com/roadrunner/roadrunner/stages/internal/lorenz" // registers its kind and its model
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

type (
	// A Plan is a checked experiment, ready to run.
	Plan = plan.Plan
	// A Description tells what one stage will do.
	Description = plan.Description
)

// NewPlan checks the entries of an experiment's stages. Its error is a [*config.Error].
func NewPlan(seed uint64, entries []config.Entry) (*Plan, error) { return plan.New(seed, entries) }

// Kinds lists the kinds of stage, sorted by name.
func Kinds() []setting.Kind { return new(setting.Choice[plan.Kind]).Kinds() }
