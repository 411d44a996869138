package report

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// aggregate puts samplers side by side or, if there is only one, metrics.
func (v viewer) aggregate(name string) ([]sheet.Sheet, error) {
	rows, checkpoints, err := finished.Final(v.run, name)
	if err != nil {
		return nil, err
	}
	best, err := v.podium(name, rows)
	if err != nil {
		return nil, err
	}
	var sheets []sheet.Sheet
	if len(grouping.Distinct(rows, finished.SamplerOf)) == 1 {
		sheets = v.metricsAcross(name, rows)
	} else {
		sheets = v.samplersAcross(name, finished.Baseline(v.run, name), rows, best)
	}
	last := &sheets[len(sheets)-1]
	last.Notes = slices.Concat(last.Notes, replicateNotes(rows), best.notes())
	if slices.ContainsFunc(rows, func(e finished.Estimate) bool { return e.Quantity.Metric == "estimate" && e.MCSE > 0 }) {
		last.Notes = append(last.Notes, "The ± of an estimate is the noise of the simulation. It is not the sd of a posterior.")
	}
	if checkpoints {
		last.Notes = append(last.Notes, "Values are at the last iteration; the table also holds earlier checkpoints.")
	}
	if slices.ContainsFunc(rows, func(e finished.Estimate) bool { return math.IsNaN(e.Mean) }) {
		last.Notes = append(last.Notes, "n/a: no replicate has a value for this metric, or the variable is undefined or infinite in some kept draws.")
	}
	if ranked, ok := ranking(v.run, name, rows); ok {
		sheets = append(sheets, ranked)
	}
	return sheets, nil
}

// metricsAcross has one sheet for the metrics of variables, and one for those of the whole chain.
func (v viewer) metricsAcross(name string, rows []finished.Estimate) []sheet.Sheet {
	p := pivot{v, justMeans, func(e finished.Estimate) []sheet.Cell {
		mean := meanCells(e, 0)
		if e.Quantity.Metric == string(column.Rhat) && e.Mean >= convergence.RhatLimit {
			mean[0].Mark = sheet.Doubtful
		}
		return mean
	}}
	var sheets []sheet.Sheet
	for _, part := range grouping.By(rows, func(e finished.Estimate) bool { return e.Quantity.Variable == "" }) {
		title := name + ": " + rows[0].Sampler
		if variables := grouping.Distinct(part.Items, finished.VariableOf); len(variables) == 1 && variables[0] != "" {
			title += ", " + variables[0]
		}
		if slices.ContainsFunc(part.Items, func(e finished.Estimate) bool { return e.MCSE > 0 }) {
			title += " (± Monte Carlo error)"
		}
		s := p.linesDown(title, part.Items, finished.MetricOf)
		s.Key = beyondLimit
		sheets = append(sheets, s)
	}
	return sheets
}

// samplersAcross has a sheet for each metric, with paired differences beside the means if there is a baseline.
func (v viewer) samplersAcross(name, baseline string, rows []finished.Estimate, best podium) []sheet.Sheet {
	paired := baseline != "" && !v.brief
	columns := func(sampler string) []sheet.Column {
		switch {
		case !paired:
			return justMeans(sampler)
		case sampler == baseline:
			return meanColumns(sampler, "mean")
		default:
			return slices.Concat(meanColumns(sampler, "mean"), meanColumns(sampler, "minus "+baseline))
		}
	}
	var sheets []sheet.Sheet
	for _, metric := range grouping.By(rows, finished.MetricOf) {
		s := scaleOf(metric.Items)
		fill := func(e finished.Estimate) []sheet.Cell {
			if !paired || e.Sampler == baseline {
				return best.cells(e, s)
			}
			size := max(math.Abs(e.Mean), math.Abs(e.Difference))
			return append(best.cells(e, s), cells(withError(s.of(e.Difference), s.of(e.DifferenceMCSE), s.of(size)))...)
		}
		sheets = append(sheets, pivot{v, columns, fill}.ofSamplers(s.title(name, metric.Items), metric.Items, best))
	}
	if paired {
		last := &sheets[len(sheets)-1]
		last.Notes = append(last.Notes, differenceNotes(baseline, rows)...)
	}
	return sheets
}

// differenceNotes say what was subtracted, and why a difference is missing.
func differenceNotes(baseline string, rows []finished.Estimate) []string {
	type subject struct {
		target   finished.Target
		quantity finished.Quantity
	}
	ran, ends := map[finished.Target]bool{}, map[subject]int64{}
	for _, e := range rows {
		if e.Sampler == baseline {
			ran[e.Target], ends[subject{e.Target, e.Quantity}] = true, e.Iteration
		}
	}
	notes := []string{"Differences from " + baseline + " are paired by replicate."}
	for _, e := range rows {
		var note string
		switch end, measured := ends[subject{e.Target, e.Quantity}]; {
		case e.Sampler == baseline:
		case !ran[e.Target]:
			note = "A difference is n/a on a target that " + baseline + " did not run on."
		case !measured:
			note = "A difference is n/a for a metric or variable that was not measured for " + baseline + "."
		case math.IsNaN(e.Difference) && math.IsInf(e.Mean, 0):
			note = "A difference is n/a between infinite values."
		case math.IsNaN(e.Difference):
			note = "A difference is n/a where no replicate has a value for both samplers at the iterations that were paired."
		case end != e.Iteration:
			note = "The samplers end at different iterations, and each is taken at its last."
		}
		if note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return notes
}
