package column

import "github.com/roadrunner/roadrunner/internal/table"

// The further columns of the tables of checks and of predictions.
const (
	Line     = table.Int("line")
	Observed = table.Float("observed")
	Q25      = table.Float("q25")
	Q75      = table.Float("q75")
	XName    = table.Text("x_name")
	Curve    = table.Text("curve")
	// ReplicaPrefix and a number from 1 name the columns that each hold data drawn under one draw.
	ReplicaPrefix = "replica_"
)

// The further columns of the tables of loo.
const (
	LOO          = table.Float("loo")
	LOOSE        = table.Float("loo_se")
	PLOO         = table.Float("p_loo")
	DifferenceSE = table.Float("difference_se")
	ParetoK      = table.Float("pareto_k")
	Unreliable   = table.Int("unreliable")
)
