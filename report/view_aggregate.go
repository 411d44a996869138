package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// aggregateView puts samplers side by side or, if there is only one, metrics.
func aggregateView(run *results.Folder, name string, limit int) ([]sheet.Sheet, error) {
	rows, checkpoints, err := finished.Final(run, name)
	if err != nil {
		return nil, err
	}
	var sheets []sheet.Sheet
	if len(finished.Distinct(rows, finished.SamplerOf)) == 1 {
		sheets = metricsAcross(name, rows, limit)
	} else {
		sheets = samplersAcross(name, rows, limit)
	}
	last := &sheets[len(sheets)-1]
	last.Notes = append(last.Notes, replicateNotes(rows)...)
	if checkpoints {
		last.Notes = append(last.Notes, "Values are at the last iteration; the table also holds earlier checkpoints.")
	}
	if slices.ContainsFunc(rows, func(e finished.Estimate) bool { return math.IsNaN(e.Mean) }) {
		last.Notes = append(last.Notes, "n/a: no replicate has a value for this metric.")
	}
	return sheets, nil
}

// metricsAcross has one sheet for the metrics of variables, and one for those of the whole chain.
func metricsAcross(name string, rows []finished.Estimate, limit int) []sheet.Sheet {
	p := pivot{finished.MetricOf, meanColumns, func(e finished.Estimate) []sheet.Cell { return meanCells(e, 0) }, limit}
	var sheets []sheet.Sheet
	for _, part := range finished.GroupBy(rows, func(e finished.Estimate) bool { return e.Quantity.Variable == "" }) {
		title := name + ": " + rows[0].Sampler
		if variables := finished.Distinct(part.Items, finished.VariableOf); len(variables) == 1 && variables[0] != "" {
			title += ", " + variables[0]
		}
		sheets = append(sheets, p.sheet(title, part.Items))
	}
	return sheets
}

// samplersAcross has a sheet for each metric, and another for its differences from a baseline.
func samplersAcross(name string, rows []finished.Estimate, limit int) []sheet.Sheet {
	baseline := finished.Baseline(rows)
	var sheets []sheet.Sheet
	for _, metric := range finished.GroupBy(rows, finished.MetricOf) {
		s := scaleOf(metric.Items)
		p := pivot{finished.SamplerOf, meanColumns, func(e finished.Estimate) []sheet.Cell { return meanCells(e, s) }, limit}
		title := name + ": " + s.times("mean "+finished.Subject(metric.Items))
		sheets = append(sheets, p.sheet(title, metric.Items))
		if paired := finished.Differences(metric.Items, baseline); len(paired) > 0 {
			sheets = append(sheets, p.sheet(fmt.Sprintf("%s, minus that of %s (paired by replicate)", title, baseline), paired))
		}
	}
	return sheets
}
