package figures

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(10, mainOf(results.Aggregate), samplersCompared) }

// mostLines is how many labelled rows of intervals one page holds.
const mostLines = 16

// ideals holds the values that a reader compares some metrics with.
var ideals = map[string]float64{"bias": 0, "coverage": 0.95, "rhat": 1}

// samplersCompared shows each metric's means with their intervals, and beside them the differences from a baseline.
func samplersCompared(r *run, t results.Table) ([]Figure, error) {
	rows, err := r.final(t)
	if err != nil || len(grouping.Distinct(rows, finished.TargetOf)) > mostLines && len(sweptValues(t)) > 0 && !hasUnswept(rows) {
		return nil, err
	}
	baseline := finished.Baseline(r.Folder, t.Stage)
	var figures []Figure
	for _, metric := range grouping.By(rows, finished.MetricOf) {
		if len(grouping.Distinct(metric.Items, func(e finished.Estimate) finished.Cell { return e.Cell })) < 2 {
			continue
		}
		parts := byVariableIfMany(metric.Items)
		for i, part := range first(parts, mostVariables) {
			f := forestFigure(r, part, baseline)
			if i > 0 {
				f.Name += "-" + part[0].Quantity.Variable
			}
			if i == mostVariables-1 && len(parts) > mostVariables {
				f.Caption += fmt.Sprintf(" %d more variables have no figure.", len(parts)-mostVariables)
			}
			figures = append(figures, f)
		}
	}
	return figures, nil
}

// mostVariables is how many variables of a metric get a figure each.
const mostVariables = 4

// byVariableIfMany parts one metric's rows by variable, if they are of several targets and too many for one figure.
func byVariableIfMany(rows []finished.Estimate) (parts [][]finished.Estimate) {
	targets, variables := grouping.Distinct(rows, finished.TargetOf), grouping.By(rows, finished.VariableOf)
	if len(targets)*min(len(variables), mostVariables) <= mostLines {
		return [][]finished.Estimate{rows}
	}
	for _, variable := range variables {
		parts = append(parts, variable.Items)
	}
	return parts
}

func forestFigure(r *run, rows []finished.Estimate, baseline string) Figure {
	metric, shown := rows[0].Quantity.Metric, fewVariables(rows)
	f := newForest(r, shown)
	panels := []*panel{f.panel(shown, meansAxis("mean "+finished.Subject(shown), r.scaleOf(metric), shown))}
	caption := meansCaption(r, shown)
	if ideal, has := ideals[metric]; has {
		panels[0].mark(ideal)
		caption += fmt.Sprintf(" The dashed line marks %g.", ideal)
	}
	if differences, label := fromBaseline(shown, baseline, r.scaleOf(metric) == logIfWide); len(differences) > 0 {
		paired := f.panel(differences, axis{label: label})
		paired.y.repeats = true
		paired.mark(0)
		panels = append(panels, paired)
		caption += " The second panel has the differences from " + baseline + ", paired by replicate, which takes out the noise that the samplers share."
	}
	return Figure{
		Name: metric, Title: finished.Subject(shown) + " at the end of the run",
		Caption: caption + leftOut(len(shown), len(rows), "means"),
		drawing: grid(panels, 2, f.height(), r.legend(f.samplers, symbolSwatch)),
	}
}

// fewVariables keeps the first targets, and as many of their first variables as fit.
func fewVariables(rows []finished.Estimate) []finished.Estimate {
	// One sampler's intervals need less room.
	room := mostLines
	if len(grouping.Distinct(rows, finished.SamplerOf)) == 1 {
		room *= 2
	}
	targets := first(grouping.By(rows, finished.TargetOf), room)
	var kept []finished.Estimate
	for _, target := range targets {
		for _, variable := range first(grouping.By(target.Items, finished.VariableOf), room/len(targets)) {
			kept = append(kept, variable.Items...)
		}
	}
	return kept
}

// fromBaseline gives the paired differences, as percentages of the baseline's means if those are sizes.
func fromBaseline(rows []finished.Estimate, baseline string, sizes bool) ([]finished.Estimate, string) {
	differences := finished.Differences(rows, baseline)
	means := map[finished.Key]float64{}
	for _, e := range rows {
		// The samplers may end at different iterations.
		e.Iteration = 0
		means[e.Key] = e.Mean
	}
	percentages := slices.Clone(differences)
	for i, e := range differences {
		e.Sampler, e.Iteration = baseline, 0
		if !sizes || means[e.Key] <= 0 {
			return differences, "difference from " + baseline
		}
		percentages[i].Mean, percentages[i].MCSE = 100*e.Mean/means[e.Key], 100*e.MCSE/means[e.Key]
	}
	return percentages, "difference from " + baseline + ", % of its mean"
}

// A forest has a labelled line for each target and variable, and on it an interval for each sampler.
type forest struct {
	run      *run
	names    []string
	samplers []string
	nameOf   func(finished.Estimate) string
}

func newForest(r *run, rows []finished.Estimate) forest {
	targets, variables := grouping.Distinct(rows, finished.TargetOf), grouping.Distinct(rows, finished.VariableOf)
	target := finished.Namer(targets)
	f := forest{run: r, samplers: grouping.Distinct(rows, finished.SamplerOf)}
	switch {
	case len(targets) > 1 && len(variables) > 1:
		f.nameOf = func(e finished.Estimate) string {
			return target(e.Target) + ": " + e.Quantity.Variable
		}
	case len(targets) > 1:
		f.nameOf = func(e finished.Estimate) string { return target(e.Target) }
	case len(variables) > 1:
		f.nameOf = finished.VariableOf
	default:
		f.nameOf, f.samplers = finished.SamplerOf, nil
	}
	f.names = grouping.Distinct(rows, f.nameOf)
	return f
}

func (f forest) height() vg.Length {
	return 30 + vg.Length(len(f.names))*max(16, 6+4.5*vg.Length(len(f.samplers)))
}

func (f forest) panel(rows []finished.Estimate, x axis) *panel {
	p := &panel{x: x, y: axis{names: f.names}}
	for _, e := range rows {
		y := -float64(slices.Index(f.names, f.nameOf(e)))
		if n := float64(len(f.samplers)); n > 0 {
			y += 0.5 - float64(1+slices.Index(f.samplers, e.Sampler))/(n+1)
		}
		s, v := f.run.style(e.Sampler), x.confidence(y, e)
		p.bar(s, point{v.low, y}, point{v.high, y})
		p.symbols(s, point{v.mid, y})
	}
	return p
}

// hasUnswept reports whether some target has no case values, so that no sweep shows it.
func hasUnswept(rows []finished.Estimate) bool {
	return slices.ContainsFunc(rows, func(e finished.Estimate) bool { return e.Target.Case == "" })
}
