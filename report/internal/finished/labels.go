package finished

import (
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
)

// Labels holds each target's labels, by the names of its variables.
type Labels map[Target]map[string]string

// ReadLabels reads the labels of the variables that are columns in a stage's tables.
func ReadLabels(run *results.Folder, stage string) (Labels, error) {
	labels := Labels{}
	if !run.Has(stage, results.Labels) {
		return labels, nil
	}
	for batch, err := range run.Batches(results.TableName(stage, results.Labels)) {
		if err != nil {
			return nil, err
		}
		variables, texts := column.Variable.Of(batch), column.VariableLabel.Of(batch)
		for row, cell := range Cells(batch) {
			if labels[cell.Target] == nil {
				labels[cell.Target] = map[string]string{}
			}
			labels[cell.Target][variables[row]] = texts[row]
		}
	}
	return labels, nil
}

// Show names a variable for people, with its label if all the targets give it the same.
func (l Labels) Show(variable string, targets ...Target) string {
	var label string
	for i, t := range targets {
		if i > 0 && l[t][variable] != label {
			return variable
		}
		label = l[t][variable]
	}
	return column.Labelled(variable, label)
}
