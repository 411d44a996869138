package stages

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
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

// A quantity is a metric, with the name and label of its variable if it is per variable.
type quantity struct {
	Metric   string `json:"metric"`
	Variable string `json:"variable"`
	Label    string `json:"label,omitempty"`
}

// shown names the variable in a message.
func (q quantity) shown() string { return sheet.Printable(column.Labelled(q.Variable, q.Label)) }

// A series is one quantity at one iteration, which has a value in each replicate.
type series struct {
	iteration int
	quantity
}

func (l layout) size() int { return len(l.Iterations) * len(l.Quantities) }

func (l layout) last() int { return l.Iterations[len(l.Iterations)-1] }

// series returns what the row with index i of each replicate holds.
func (l layout) series(i int) series {
	return series{l.Iterations[i/len(l.Quantities)], l.Quantities[i%len(l.Quantities)]}
}

// quantitiesOf names what each measure takes of a target.
func quantitiesOf(measures []chains.Measure, t forward.Target) []quantity {
	variables, labels := t.Variables(), forward.LabelsOf(t)
	quantities := make([]quantity, len(measures))
	for i, m := range measures {
		quantities[i].Metric = m.Metric
		if metric, _ := metrics.Lookup(m.Metric); metric.PerVariable {
			quantities[i].Variable, quantities[i].Label = variables[m.Variable], labels[m.Variable]
		}
	}
	return quantities
}
