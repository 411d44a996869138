package figures

import (
	"cmp"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(5, mainOf(results.Aggregate), throughTheRun) }

// A course is one quantity on one target, over the iterations.
type course struct {
	target   finished.Target
	quantity finished.Quantity
}

func courseOf(e finished.Estimate) course { return course{e.Target, e.Quantity} }

// An abscissa is a measure of how far a run has come.
type abscissa struct {
	// name goes into a figure's name, and label on its axis.
	name, label string
	// of returns where a row stands, or NaN if that is not known.
	of func(finished.Estimate) float64
	// shows says whether a metric is drawn against it.
	shows   func(metric string) bool
	caption string
}

// abscissas returns the iteration, the evaluations and the time. The last two are for races
// that have a budget or measure their evaluations, in which all errors are drawn against both.
func abscissas(r *run, work finished.Work) []abscissa {
	isError := func(metric string) bool {
		return r.Experiment.Metrics[metric] == results.Lower && metric != "evaluations"
	}
	time := "CPU seconds"
	if work.Wall {
		time = "seconds"
	}
	return []abscissa{
		{"iteration", "iteration", work.Iteration, func(string) bool { return true }, ""},
		{"evaluations", "evaluations", work.Evaluations, func(metric string) bool { return isError(metric) || work.Budgeted && metric != "evaluations" }, ""},
		{"time", time, work.Seconds, isError, work.TimeNote()},
	}
}

// throughTheRun follows each metric that has checkpoints.
func throughTheRun(r *run, t results.Table) ([]Figure, error) {
	final, err := r.final(t)
	if err != nil {
		return nil, err
	}
	metrics := grouping.By(final, finished.MetricOf)
	rows, err := readCourses(r, t, metrics)
	if err != nil {
		return nil, err
	}
	work, err := finished.ReadWork(r.Folder, t.Name)
	if err != nil {
		return nil, err
	}
	name := finished.Titler(grouping.Distinct(final, finished.TargetOf))
	var figures []Figure
	for _, metric := range metrics {
		for _, x := range abscissas(r, work) {
			if x.shows(metric.Key) {
				figures = append(figures, x.figure(r, metric.Items, rows, name)...)
			}
		}
	}
	return figures, nil
}

// figure draws the courses of one metric, which has these final rows. It gives none if no sampler has two checkpoints on x.
func (x abscissa) figure(r *run, final []finished.Estimate, rows map[course][]finished.Estimate, name func(finished.Target) string) []Figure {
	var panels []*panel
	var legend, guides []entry
	metric, courses := final[0].Quantity.Metric, grouping.Distinct(final, courseOf)
	all := grouping.Distinct(slices.DeleteFunc(slices.Clone(final), x.lacks), finished.SamplerOf)
	samplers := thinned(all, mostLines)
	for _, c := range courses {
		drawn := slices.DeleteFunc(slices.Clone(rows[c]), func(e finished.Estimate) bool { return x.lacks(e) || !slices.Contains(samplers, e.Sampler) })
		if len(drawn) > len(grouping.Distinct(drawn, finished.SamplerOf)) {
			p := x.panel(r, name(c.target), drawn)
			panels, legend, guides = append(panels, p), r.legend(samplers, lineSwatch), append(guides, x.guideSlope(p, drawn)...)
		}
	}
	if panels == nil {
		return nil
	}
	columns, height := panelsOf(len(panels))
	return []Figure{{
		Name: metric + "-by-" + x.name, Title: metric + " against " + x.label,
		Caption: meansCaption(r, final) + x.caption +
			leftOut(len(panels), len(courses), "pairs of target and variable") + leftOut(len(samplers), len(all), "samplers"),
		drawing: grid(panels, columns, height, withoutRepeats(append(legend, guides...))),
	}}
}

func (x abscissa) lacks(e finished.Estimate) bool { return !(x.of(e) > 0) }

// readCourses reads the checkpoints of a few targets: of their first variable, or of several if there is one target.
func readCourses(r *run, t results.Table, metrics []grouping.Group[string, finished.Estimate]) (map[course][]finished.Estimate, error) {
	rows := map[course][]finished.Estimate{}
	for _, metric := range metrics {
		targets := grouping.By(metric.Items, finished.TargetOf)
		shown := targets
		if len(targets) > mostPanels {
			shown = thinned(targets, mostPanels/2)
		}
		for _, target := range shown {
			for _, c := range first(grouping.Distinct(target.Items, courseOf), variablesEach(len(targets))) {
				rows[c] = nil
			}
		}
	}
	for e, err := range finished.Estimates(r.Folder, t.Name) {
		if err != nil {
			return nil, err
		}
		if earlier, wanted := rows[courseOf(e)]; wanted && drawable(e.Mean) {
			rows[courseOf(e)] = append(earlier, e)
		}
	}
	return rows, nil
}

// variablesEach is how many variables of each of n targets or cells get a panel.
func variablesEach(n int) int {
	if n == 1 {
		return mostPanels
	}
	return 1
}

// fallsLikeOneOverN reports whether the metric is the squared error of an average.
func fallsLikeOneOverN(metric string) bool {
	return metric == "squared_error" || metric == "variance_error"
}

func (x abscissa) panel(r *run, title string, rows []finished.Estimate) *panel {
	quantity := rows[0].Quantity
	p := &panel{title: title, x: axis{label: x.label, scale: logarithmic}, y: meansAxis("mean "+quantity.String(), r.scaleOf(quantity.Metric), rows)}
	if fallsLikeOneOverN(quantity.Metric) {
		p.y.scale = logarithmic
	}
	slices.SortStableFunc(rows, func(a, b finished.Estimate) int { return cmp.Compare(a.Iteration, b.Iteration) })
	for _, sampler := range grouping.By(rows, finished.SamplerOf) {
		var spreads []spread
		for _, e := range sampler.Items {
			spreads = append(spreads, p.y.confidence(x.of(e), e))
		}
		p.ribbon(r.style(sampler.Key), spreads)
	}
	return p
}

// guideSlope adds a line that falls as 1/n. The error falls with the kept states,
// so the line holds only if the burn-in, which ends before the first checkpoint, is a small part of the run.
func (x abscissa) guideSlope(p *panel, rows []finished.Estimate) []entry {
	end := rows[len(rows)-1]
	if !fallsLikeOneOverN(end.Quantity.Metric) || !p.y.isLog() || end.Iteration < 50*rows[0].Iteration {
		return nil
	}
	n := x.of(end)
	p.rule(func(x, _ interval) (point, point) { return point{x.low, end.Mean * n / x.low}, point{n, end.Mean} })
	return []entry{{"slope of 1/n", lineSwatch(guide)}}
}
