package stages

import (
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// A layout lists the rows of each replicate: every quantity at every iteration.
// A replicate that failed has no rows.
type layout struct {
	Replicates int        `json:"replicates"`
	Iterations []int      `json:"iterations"`
	Quantities []quantity `json:"quantities"`
}

// A quantity is a metric, with the name of its variable if it is per variable.
type quantity struct {
	Metric   string `json:"metric"`
	Variable string `json:"variable"`
}

// A series is one quantity at one iteration, which has a value in each replicate.
type series struct {
	iteration int
	quantity
}

func (l layout) size() int { return len(l.Iterations) * len(l.Quantities) }

// series returns what the row with index i of each replicate holds.
func (l layout) series(i int) series {
	return series{l.Iterations[i/len(l.Quantities)], l.Quantities[i%len(l.Quantities)]}
}

func quantityOf(m chains.Measure, variables []string) quantity {
	if metric, _ := metrics.Lookup(m.Metric); metric.PerVariable {
		return quantity{m.Metric, variables[m.Variable]}
	}
	return quantity{Metric: m.Metric}
}
