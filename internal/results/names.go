package results

import (
	"strings"

	"github.com/roadrunner/roadrunner/internal/table"
)

// The kinds of stage that readers of a run tell apart.
const (
	Targets   = "targets"
	Sample    = "sample"
	Anneal    = "anneal"
	Import    = "import"
	Script    = "script"
	Simulate  = "simulate"
	Metrics   = "metrics"
	Aggregate = "aggregate"
	Compare   = "compare"
)

// The outputs of stages that readers look for. docs/tables.md says what each holds.
const (
	Main         = "rows"
	Failures     = "failures"
	Draws        = "draws"
	Posterior    = "posterior"
	Thinned      = "thinned"
	RankCounts   = "rank_counts"
	Checks       = "checks"
	Predictions  = "predictions"
	LOO          = "loo"
	LOORows      = "loo_rows"
	Labels       = "labels"
	Regions      = "regions"
	Adaptation   = "adaptation"
	Marginals    = "marginals"
	Exact        = "exact"
	Optima       = "optima"
	Ends         = "ends"
	Energy       = "energy"
	Fast         = "fast"
	Closure      = "closure"
	Calibrations = "calibration"
	Ranks        = "ranks"
)

// The verdicts on a variable's ranks.
const (
	Calibrated    = "calibrated"
	Miscalibrated = "miscalibrated"
)

// The values of a metric that are the better ones.
const (
	Neither  = "neither"
	Lower    = "lower"
	Higher   = "higher"
	NearZero = "zero"
	// Unmoved says that a move either way is worse.
	Unmoved = "either"
)

// Rows says that an output of a stage's tasks holds rows of the table that [TableName] gives.
type Rows struct {
	Output string
	// Columns are those after the key. A table has the columns of all its rows.
	Columns table.Schema
	// Count is an estimate.
	Count int
}

// TableName is STAGE for the output [Main], and STAGE_OUTPUT for any other.
func TableName(stage, output string) string {
	if output == Main {
		return stage
	}
	return stage + "_" + output
}

// Output names the output of its stage that the table holds.
func (t Table) Output() string {
	if t.Name == t.Stage {
		return Main
	}
	return strings.TrimPrefix(t.Name, t.Stage+"_")
}

// IsMainOf reports whether the table is the main one of a stage of this kind.
func (t Table) IsMainOf(kind string) bool { return t.Kind == kind && t.Output() == Main }
