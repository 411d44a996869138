// Package column names the columns of a run's tables, for those who write
// them and those who read them. docs/tables.md says what each holds.
package column

import "github.com/roadrunner/roadrunner/internal/table"

// The key, which also has a column for each case value between Case and Sampler.
const (
	Target  = table.Text("target")
	Case    = table.Text("case")
	Sampler = table.Text("sampler")
)

// The columns of a metrics table.
const (
	Replicate     = table.Int("replicate")
	Iteration     = table.Int("iteration")
	Metric        = table.Text("metric")
	Variable      = table.Text("variable")
	VariableLabel = table.Text("variable_label")
	Value         = table.Float("value")
)

// The further columns of an aggregate table.
const (
	Replicates     = table.Int("replicates")
	Failed         = table.Int("failed")
	Mean           = table.Float("mean")
	MCSE           = table.Float("mcse")
	SD             = table.Float("sd")
	Min            = table.Float("min")
	Q05            = table.Float("q05")
	Median         = table.Float("median")
	Q95            = table.Float("q95")
	Max            = table.Float("max")
	Difference     = table.Float("difference")
	DifferenceMCSE = table.Float("difference_mcse")
)

// The further columns of an aggregate stage's tables of calibration.
const (
	Gap   = table.Float("gap")
	Share = table.Float("share")
	Lower = table.Float("lower")
	Upper = table.Float("upper")
)

// The further columns of a compare table.
const (
	Reference = table.Float("reference")
	Z         = table.Float("z")
	Verdict   = table.Text("verdict")
)

// The further columns of a sample stage's tables.
const (
	Stuck       = table.Int("stuck")
	Disagreeing = table.Int("disagreeing")
	Rhat        = table.Float("rhat")
	Cause       = table.Text("cause")
	Chain       = table.Int("chain")
	LogDensity  = table.Float("log_density")
	Quantity    = table.Text("quantity")
	Region      = table.Int("region")
	Row         = table.Int("row")
	Column      = table.Int("column")
	X           = table.Float("x")
	Density     = table.Float("density")
)

// The further columns of a fit's tables.
const (
	Unconverged = table.Int("unconverged")
	Q025        = table.Float("q025")
	Q975        = table.Float("q975")
	ESSBulk     = table.Float("ess_bulk")
	ESSTail     = table.Float("ess_tail")
	Draw        = table.Int("thinned_draw")
	Bin         = table.Int("rank_bin")
	Count       = table.Int("rank_count")
)

// The further columns of a simulate stage's tables.
const (
	Time      = table.Float("time")
	Statistic = table.Text("statistic")
	Degree    = table.Int("degree")
	Residual  = table.Float("residual_sd")
)
