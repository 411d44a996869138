package report

import (
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A label is a column that names the rows of a pivot.
type label struct {
	name string
	of   func(finished.Estimate) string
}

const targetLabel = "target"

func labelsOf(rows []finished.Estimate, lines []grouping.Group[line, finished.Estimate]) []label {
	targets := grouping.Distinct(rows, finished.TargetOf)
	variables := len(grouping.Distinct(rows, finished.VariableOf)) > 1
	var labels []label
	if name := finished.Namer(targets); len(targets) > 1 || !variables {
		labels = append(labels, label{targetLabel, func(e finished.Estimate) string { return name(e.Target) }})
	}
	if variables {
		labels = append(labels, label{"variable", finished.VariableOf})
	}
	if lines[0].Key.iteration != 0 {
		labels = append(labels, label{"iteration", func(e finished.Estimate) string { return strconv.FormatInt(e.Iteration, 10) }})
	}
	return labels
}

// withCaseValues replaces the label of the target by one for each case value, if there are any.
func withCaseValues(labels []label, run *results.Folder, rows []finished.Estimate) []label {
	stages := grouping.Distinct(rows, finished.StageOf)
	names, values := finished.SpellCases(run, stages)
	if labels[0].name != targetLabel || names == nil {
		return labels
	}
	var split []label
	if len(stages) > 1 {
		split = append(split, label{targetLabel, finished.StageOf})
	}
	for _, name := range names {
		split = append(split, label{name, func(e finished.Estimate) string { return values[e.Target][name] }})
	}
	return slices.Concat(split, labels[1:])
}
