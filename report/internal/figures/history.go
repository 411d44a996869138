package figures

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/internal/gate"
	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results/column"
)

// History has a figure for each metric, and for the samplers' time, over the runs.
func History(h *gate.History) (figures []Figure) {
	r := newRun(nil)
	for _, metric := range grouping.By(h.Final(), func(t *gate.Trend) string { return t.Metric }) {
		subjects := grouping.By(metric.Items, func(t *gate.Trend) [2]string { return [2]string{t.Table, column.Labelled(t.Variable, t.Label)} })
		stages := len(grouping.Distinct(metric.Items, func(t *gate.Trend) string { return t.Table }))
		var panels []*panel
		var legend []entry
		for _, subject := range first(subjects, mostPanels) {
			p, key := trendPanel(r, subject.Items)
			if p.title = subject.Key[1]; stages > 1 {
				p.title = subject.Key[0] + " " + p.title
			}
			panels, legend = append(panels, p), append(legend, key...)
		}
		caption := "Each sampler's change from the first run, over all its targets."
		if metric.Items[0].IsTime {
			caption = "Each sampler's own time, over the targets that it shares with the first run."
		}
		columns, height := panelsOf(len(panels))
		figures = append(figures, Figure{
			Stage: "history", Name: metric.Key, Title: metric.Key + " over the runs", Caption: caption + leftOut(len(panels), len(subjects), "variables"),
			drawing: grid(panels, columns, min(height, 170), withoutRepeats(legend)),
		})
	}
	return figures
}

func trendPanel(r *run, trends []*gate.Trend) (p *panel, legend []entry) {
	p = &panel{x: axis{label: "run"}, y: axis{label: "change, %"}}
	if p.y.values.cover(0); trends[0].IsTime {
		p.y.label = "ns per step"
	}
	var differing []point
	for _, t := range trends {
		var points []point
		for night, at := range t.Points {
			if points = append(points, point{float64(night + 1), 100 * at.Change}); t.IsTime {
				points[night].y = at.Mean
			}
			if at.Verdict.Differs() && (night == 0 || !t.Points[night-1].Verdict.Differs()) && drawable(points[night].y) {
				differing = append(differing, points[night])
			}
		}
		s := r.style(t.Sampler)
		if p.curve(s, points); len(points) <= 40 {
			p.symbols(s, points...)
		}
		legend = append(legend, entry{t.Sampler, lineSwatch(s)})
	}
	if len(differing) == 0 {
		return p, legend
	}
	p.rings(differing)
	return p, slices.Concat(legend, []entry{{"begins to differ from the first run", symbolSwatch(style{color: ink, shape: draw.RingGlyph{}})}})
}
