package figures

import (
	"cmp"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(5, mainOf(results.Aggregate), againstIteration) }

// A course is one quantity on one target, over the iterations.
type course struct {
	target   finished.Target
	quantity finished.Quantity
}

func courseOf(e finished.Estimate) course { return course{e.Target, e.Quantity} }

// againstIteration follows each metric that has checkpoints through the run.
func againstIteration(r *run, t results.Table) ([]Figure, error) {
	final, err := r.final(t)
	if err != nil {
		return nil, err
	}
	metrics := grouping.By(final, finished.MetricOf)
	rows, err := readCourses(r, t, metrics)
	if err != nil {
		return nil, err
	}
	name := finished.Titler(grouping.Distinct(final, finished.TargetOf))
	var figures []Figure
	for _, metric := range metrics {
		var panels []*panel
		legend := r.legend(grouping.Distinct(metric.Items, finished.SamplerOf), lineSwatch)
		for _, c := range grouping.Distinct(metric.Items, courseOf) {
			if len(grouping.Distinct(rows[c], func(e finished.Estimate) int64 { return e.Iteration })) > 1 {
				p := coursePanel(r, name(c.target), rows[c])
				panels, legend = append(panels, p), append(legend, guideSlope(p, rows[c])...)
			}
		}
		if panels == nil {
			continue
		}
		columns, height := panelsOf(len(panels))
		figures = append(figures, Figure{
			Name: metric.Key + "-by-iteration", Title: metric.Key + " against iteration",
			Caption: meansCaption(r, metric.Items) +
				leftOut(len(panels), len(grouping.Distinct(metric.Items, courseOf)), "pairs of target and variable"),
			drawing: grid(panels, columns, height, withoutRepeats(legend)),
		})
	}
	return figures, nil
}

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

func coursePanel(r *run, title string, rows []finished.Estimate) *panel {
	quantity := rows[0].Quantity
	p := &panel{title: title, x: axis{label: "iteration", scale: logarithmic}, y: meansAxis("mean "+quantity.String(), r.scaleOf(quantity.Metric), rows)}
	if fallsLikeOneOverN(quantity.Metric) {
		p.y.scale = logarithmic
	}
	slices.SortStableFunc(rows, func(a, b finished.Estimate) int { return cmp.Compare(a.Iteration, b.Iteration) })
	for _, sampler := range grouping.By(rows, finished.SamplerOf) {
		var spreads []spread
		for _, e := range sampler.Items {
			spreads = append(spreads, p.y.confidence(float64(e.Iteration), e))
		}
		p.ribbon(r.style(sampler.Key), spreads)
	}
	return p
}

// guideSlope adds a line that falls as 1/n. The error falls with the kept states,
// so the line holds only if the burn-in, which ends before the first checkpoint, is a small part of the run.
func guideSlope(p *panel, rows []finished.Estimate) []entry {
	end := rows[len(rows)-1]
	if !fallsLikeOneOverN(end.Quantity.Metric) || !p.y.isLog() || end.Iteration < 50*rows[0].Iteration {
		return nil
	}
	n := float64(end.Iteration)
	p.rule(func(x, _ interval) (point, point) { return point{x.low, end.Mean * n / x.low}, point{n, end.Mean} })
	return []entry{{"slope of 1/n", lineSwatch(guide)}}
}
