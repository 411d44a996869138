package finished

import (
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
)

// A Sketch holds a parameter's thinned draws or its rank counts, by chain.
type Sketch struct {
	// Variable is as people are shown it.
	Variable string
	Chains   [][]float64
}

// Sketches reads one target's rows of a table of either kind.
func Sketches(run *results.Folder, t results.Table, target Target) (sketches []Sketch, err error) {
	for b, err := range run.Batches(t.Name) {
		if err != nil {
			return nil, err
		}
		variable, label, chain := column.Variable.Of(b), column.VariableLabel.Of(b), column.Chain.Of(b)
		values := column.Value.Of(b)
		for _, count := range column.Count.Of(b) {
			values = append(values, float64(count))
		}
		for i, cell := range Cells(b) {
			if cell.Target != target && sketches != nil {
				return sketches, nil
			} else if cell.Target != target {
				continue
			}
			if name := column.Labelled(variable[i], label[i]); sketches == nil || sketches[len(sketches)-1].Variable != name {
				sketches = append(sketches, Sketch{Variable: name})
			}
			s := &sketches[len(sketches)-1]
			if len(s.Chains) < int(chain[i]) {
				s.Chains = append(s.Chains, nil)
			}
			s.Chains[chain[i]-1] = append(s.Chains[chain[i]-1], values[i])
		}
	}
	return sketches, nil
}
