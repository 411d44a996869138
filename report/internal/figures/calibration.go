package figures

import (
	"cmp"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(5, outputOf(results.Calibrations), calibration) }

// A rankedVariable is one variable of one cell.
type rankedVariable struct {
	finished.Cell
	variable string
}

// A rankTest is the verdict on a variable's ranks, and their distribution function less the uniform one.
type rankTest struct {
	rankedVariable
	verdict             string
	curve, lower, upper []point
}

// calibration gives each variable of each cell a panel. If they are too many, those that fail come first.
func calibration(r *run, t results.Table) ([]Figure, error) {
	all, err := readRankTests(r, t)
	if err != nil {
		return nil, err
	}
	targets := grouping.Distinct(all, func(test *rankTest) finished.Target { return test.Target })
	failing := slices.DeleteFunc(slices.Clone(all), func(test *rankTest) bool { return test.verdict != results.Miscalibrated })
	shown := all
	if len(all) > mostPanels {
		shown = first(slices.Concat(failing, slices.DeleteFunc(slices.Clone(all), func(test *rankTest) bool { return test.verdict == results.Miscalibrated })), mostPanels)
	}
	if err := readRankCurves(r, t.Stage, shown); err != nil {
		return nil, err
	}
	var panels []*panel
	for _, test := range shown {
		p := &panel{x: axis{label: "rank of " + test.variable, fixed: between(0, 1)}, y: axis{label: "ECDF − uniform"}}
		p.title = test.Sampler + ": " + cmp.Or(test.verdict, "no verdict")
		if len(targets) > 1 {
			p.x.label += ", " + finished.Titler(targets)(test.Target)
		}
		p.rule(func(x, _ interval) (point, point) { return point{x.low, 0}, point{x.high, 0} })
		p.area(lightGrey, test.lower, test.upper)
		p.add(slices.Concat(test.lower, test.upper), func(canvas) {})
		p.curve(r.style(test.Sampler), test.curve)
		panels = append(panels, p)
	}
	verdict := "No curve leaves its band."
	if names := grouping.Distinct(failing, func(test *rankTest) string { return test.Sampler }); len(names) > 0 {
		verdict = "Miscalibrated: " + strings.Join(first(names, mostPanels), ", ") + "."
	}
	columns, height := panelsOf(len(panels))
	return []Figure{{
		Name: "calibration", Title: "Calibration",
		Caption: verdict + " A right sampler gives uniform ranks, and all its curves for a target then stay in their bands 99 times in 100." +
			" A curve that is high on the left and low on the right means too narrow a posterior, and one hump means a shifted one." + leftOut(len(shown), len(all), "variables"),
		drawing: grid(panels, columns, height, []entry{{"simultaneous 99% band", areaSwatch(lightGrey)}}),
	}}, nil
}

func readRankTests(r *run, t results.Table) (all []*rankTest, err error) {
	for batch, err := range r.Batches(t.Name) {
		if err != nil {
			return nil, err
		}
		variables, labels, verdicts := column.Variable.Of(batch), column.VariableLabel.Of(batch), column.Verdict.Of(batch)
		for row, cell := range finished.Cells(batch) {
			all = append(all, &rankTest{rankedVariable: rankedVariable{cell, column.Labelled(variables[row], labels[row])}, verdict: verdicts[row]})
		}
	}
	return all, nil
}

// readRankCurves fills in the tests' curves, which start and end at 0.
func readRankCurves(r *run, stage string, tests []*rankTest) error {
	wanted := map[rankedVariable]*rankTest{}
	extend := func(test *rankTest, x, share, lower, upper float64) {
		test.curve, test.lower, test.upper = append(test.curve, point{x, share - x}), append(test.lower, point{x, lower - x}), append(test.upper, point{x, upper - x})
	}
	for _, test := range tests {
		wanted[test.rankedVariable] = test
		extend(test, 0, 0, 0, 0)
	}
	for batch, err := range r.Batches(results.TableName(stage, results.Ranks)) {
		if err != nil {
			return err
		}
		variables, labels := column.Variable.Of(batch), column.VariableLabel.Of(batch)
		xs, shares, lowers, uppers := column.X.Of(batch), column.Share.Of(batch), column.Lower.Of(batch), column.Upper.Of(batch)
		for row, cell := range finished.Cells(batch) {
			if test := wanted[rankedVariable{cell, column.Labelled(variables[row], labels[row])}]; test != nil {
				extend(test, xs[row], shares[row], lowers[row], uppers[row])
			}
		}
	}
	for _, test := range tests {
		if len(test.curve) > 1 {
			extend(test, 1, 1, 1, 1)
		}
	}
	return nil
}
