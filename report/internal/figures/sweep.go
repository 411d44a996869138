package figures

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(1, mainOf(results.Aggregate), sweeps) }

// sweptValues lists the case values that are numbers.
func sweptValues(t results.Table) []table.Float {
	var names []table.Float
	for _, key := range t.Keys[:slices.Index(t.Keys, column.Sampler.Field())] {
		if key.Type == table.FloatType {
			names = append(names, table.Float(key.Name))
		}
	}
	return names
}

// A caseValue is one named number of the cases.
type caseValue struct {
	name string
	of   map[finished.Target]float64
	// levels are its distinct values, in rising order.
	levels []float64
}

// sweeps shows each metric against the case values: for a grid too large to list
// its cases, and for a sweep of one value.
func sweeps(r *run, t results.Table) ([]Figure, error) {
	const fewestSwept = 4
	rows, err := r.final(t)
	targets := len(grouping.Distinct(rows, finished.TargetOf))
	if err != nil || targets < fewestSwept {
		return nil, err
	}
	values, err := varyingValues(r, t)
	if err != nil || len(values) == 0 || len(values) > 1 && targets <= mostLines {
		return nil, err
	}
	var figures []Figure
	for _, metric := range grouping.By(rows, finished.MetricOf) {
		variables := grouping.By(metric.Items, finished.QuantityOf)
		for i, variable := range first(variables, mostVariables) {
			f, drawn := sweepFigure(r, values, variable.Items)
			if i > 0 {
				f.Name += "-" + variable.Key.Variable
			}
			if i == mostVariables-1 && len(variables) > mostVariables {
				f.Caption += fmt.Sprintf(" %d more variables have no figure.", len(variables)-mostVariables)
			}
			if drawn {
				figures = append(figures, f)
			}
		}
	}
	return figures, nil
}

// sweepFigure draws the rows of one quantity, if some value varies among them.
func sweepFigure(r *run, values []caseValue, rows []finished.Estimate) (f Figure, drawn bool) {
	quantity, all := rows[0].Quantity, sweepsOf(values, rows)
	if len(all) == 0 {
		return f, false
	}
	pooled := slices.ContainsFunc(all, func(s sweep) bool { return s.isShared(s.rows) })
	var panels []*panel
	for _, s := range first(all, mostPanels) {
		p := &panel{title: s.title, x: axis{label: s.name, scale: s.scale()}, y: meansAxis("mean "+quantity.String(), r.scaleOf(quantity.Metric), s.rows)}
		if pooled {
			p.y.values = interval{} // The quartiles set the range.
		}
		for _, sampler := range grouping.By(s.rows, finished.SamplerOf) {
			p.ribbon(r.style(sampler.Key), s.profile(sampler.Items, &p.y, pooled))
		}
		panels = append(panels, p)
	}
	share(panels, func(p *panel) *axis { return &p.y })
	caption := meansCaption(r, rows)
	if pooled {
		caption = "Of the cases that share a value, lines give the median and bands the middle half." + r.better(quantity.Metric)
	}
	columns, height := panelsOf(len(panels))
	return Figure{
		Name: quantity.Metric + "-by-case", Title: quantity.String() + " across the cases", Caption: caption + leftOut(len(panels), len(all), "sweeps"),
		drawing: grid(panels, columns, height, r.legend(grouping.Distinct(rows, finished.SamplerOf), ribbonSwatch)),
	}, true
}

// A sweep is the rows of one targets stage, along a value that varies among them.
type sweep struct {
	caseValue
	title string
	rows  []finished.Estimate
}

// sweepsOf keeps targets stages apart: their models differ, so a median across them means nothing.
func sweepsOf(values []caseValue, rows []finished.Estimate) (all []sweep) {
	stages := grouping.By(rows, finished.StageOf)
	for _, stage := range stages {
		title := stage.Key
		if len(stages) == 1 {
			title = ""
		}
		for _, value := range values {
			if len(value.group(stage.Items)) > 1 {
				all = append(all, sweep{value, title, stage.Items})
			}
		}
	}
	return all
}

// varyingValues reads the numeric case values that are not the same in all cases.
func varyingValues(r *run, t results.Table) ([]caseValue, error) {
	var values []caseValue
	for _, name := range sweptValues(t) {
		of, err := finished.CaseValues(r.Folder, t.Name, name)
		if err != nil {
			return nil, err
		}
		if levels := slices.Compact(slices.Sorted(maps.Values(of))); len(levels) > 1 {
			values = append(values, caseValue{string(name), of, levels})
		}
	}
	return values, nil
}

// having leaves out the rows of cases that lack the value.
func (v caseValue) having(rows []finished.Estimate) []finished.Estimate {
	return slices.DeleteFunc(slices.Clone(rows), func(e finished.Estimate) bool {
		_, has := v.of[e.Target]
		return !has
	})
}

// group gathers the rows that have the value by it, in rising order.
func (v caseValue) group(rows []finished.Estimate) []grouping.Group[float64, finished.Estimate] {
	levels := grouping.By(v.having(rows), func(e finished.Estimate) float64 { return v.of[e.Target] })
	slices.SortFunc(levels, func(a, b grouping.Group[float64, finished.Estimate]) int { return cmp.Compare(a.Key, b.Key) })
	return levels
}

// scale is logarithmic for levels that are spaced more like 1, 10, 100 than like 1, 50, 100.
func (v caseValue) scale() scale {
	low, middle, high := v.levels[0], stats.Sorted(v.levels).Quantile(0.5), v.levels[len(v.levels)-1]
	if middle-low < (high-low)/4 {
		return logIfWide
	}
	return linear
}

// isShared reports whether several cases have the same value.
func (v caseValue) isShared(rows []finished.Estimate) bool {
	return slices.ContainsFunc(v.group(rows), func(level grouping.Group[float64, finished.Estimate]) bool {
		return len(grouping.Distinct(level.Items, finished.TargetOf)) > 1
	})
}

// profile gives one sampler's means at each level of the value or, if pooled, their quartiles.
func (v caseValue) profile(rows []finished.Estimate, y *axis, pooled bool) []spread {
	var spreads []spread
	for _, level := range v.group(rows) {
		if !pooled {
			spreads = append(spreads, y.confidence(level.Key, level.Items[0]))
			continue
		}
		sorted := sortedMeans(level.Items)
		spreads = append(spreads, spread{level.Key, sorted.Quantile(0.25), sorted.Quantile(0.5), sorted.Quantile(0.75)})
	}
	return spreads
}

func sortedMeans(rows []finished.Estimate) stats.Sorted {
	means := make([]float64, len(rows))
	for i, e := range rows {
		means[i] = e.Mean
	}
	return stats.Sort(means)
}
