package figures

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(10, mainOf(results.Compare), againstReference) }

// againstReference sets our means against the reference values, metric by metric.
func againstReference(r *run, t results.Table) ([]Figure, error) {
	rows, err := finished.Comparisons(r.Folder, t.Name)
	if err != nil {
		return nil, err
	}
	var figures []Figure
	for _, metric := range grouping.By(defined(rows), finished.MetricOf) {
		subject := finished.Subject(metric.Items)
		// Equal axes put equality on the diagonal.
		ours := meansAxis("our mean", r.scaleOf(metric.Key), metric.Items)
		for _, e := range metric.Items {
			ours.values.cover(e.Reference)
		}
		reference := ours
		reference.label = "reference value of " + subject
		means, scores := &panel{x: reference, y: ours}, &panel{x: reference, y: axis{label: "difference in standard errors (z)"}}
		means.rule(func(x, _ interval) (point, point) { return point{x.low, x.low}, point{x.high, x.high} })
		scores.rule(func(x, _ interval) (point, point) { return point{x.low, 0}, point{x.high, 0} })
		scores.y.values.cover(-3, 3)
		for _, e := range metric.Items {
			s, v := r.style(e.Sampler), ours.confidence(e.Reference, e)
			means.bar(s, point{v.x, v.low}, point{v.x, v.high})
			means.symbols(s, point{v.x, v.mid})
			scores.symbols(s, point{e.Reference, e.Z})
			means.reach(point{v.low, v.low}, point{v.high, v.high})
		}
		legend := r.legend(grouping.Distinct(metric.Items, finished.SamplerOf), symbolSwatch)
		legend = append(legend, markDiffering(scores, metric.Items)...)
		figures = append(figures, Figure{
			Name: metric.Key, Title: "Our " + subject + " against the reference",
			Caption: meansCaption(r, metric.Items) + " On the dashed diagonal they equal the reference. " +
				"The second panel has each difference over its standard error, which allows for the reference's error too.",
			drawing: grid([]*panel{means, scores}, 2, 215, legend),
		})
	}
	return figures, nil
}

// markDiffering rings the scores whose verdict is not "agrees", and names the few largest.
func markDiffering(scores *panel, rows []finished.Estimate) []entry {
	const mostNamed = 4
	name := finished.Namer(grouping.Distinct(rows, finished.TargetOf))
	differing := slices.DeleteFunc(slices.Clone(rows), func(e finished.Estimate) bool { return !e.Differs() || !drawable(e.Z) })
	if len(differing) == 0 {
		return nil
	}
	slices.SortStableFunc(differing, func(a, b finished.Estimate) int { return cmp.Compare(math.Abs(b.Z), math.Abs(a.Z)) })
	var named []float64
	for _, e := range differing {
		at := point{e.Reference, e.Z}
		scores.rings([]point{at})
		crowded := func(z float64) bool { return math.Abs(z-e.Z) < (scores.y.values.high-scores.y.values.low)/20 }
		if len(named) < mostNamed && !slices.ContainsFunc(named, crowded) {
			named = append(named, e.Z)
			scores.label(at, name(e.Target))
		}
	}
	return []entry{{"differs", symbolSwatch(style{color: ink, shape: draw.RingGlyph{}})}}
}
