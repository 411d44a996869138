package figures

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg/draw"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(3, outputOf(results.Checks), checks) }

// checks sets a fit's data against draws from the fitted model.
func checks(r *run, t results.Table) ([]Figure, error) {
	return picturedCases(r, t.Stage, func(target finished.Target) (figures []Figure, err error) {
		all, err := finished.Checks(r.Folder, t, target)
		slices.SortStableFunc(all, func(a, b finished.Check) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.X, b.X)) })
		if onCurves := slices.DeleteFunc(slices.Clone(all), func(c finished.Check) bool { return c.Curve == "" }); len(onCurves) > 0 {
			figures = append(figures, fittedTrajectories(onCurves))
		}
		if len(all) > 0 {
			figures = append(figures, againstTheModel(all))
		}
		return figures, err
	})
}

var (
	dataStyle            = style{color: ink, width: 1.2, shape: draw.CircleGlyph{}}
	outerBand, innerBand = translucent(skyBlue, 0.35), translucent(blue, 0.35)
)

func fittedTrajectories(all []finished.Check) Figure {
	type trajectory struct {
		line int64
		name string
	}
	curves := grouping.By(all, func(c finished.Check) trajectory { return trajectory{c.Line, c.Curve} })
	var panels []*panel
	for _, curve := range first(curves, mostPanels) {
		along := func(of func(finished.Check) float64) (points []point) {
			for _, c := range curve.Items {
				points = append(points, point{c.X, of(c)})
			}
			return points
		}
		p := &panel{x: axis{label: curve.Items[0].XName}, y: axis{label: curve.Items[0].Variable}}
		if curve.Key.name != p.y.label {
			p.title = curve.Key.name
		}
		p.area(innerBand, along(func(c finished.Check) float64 { return c.Q25 }), along(func(c finished.Check) float64 { return c.Q75 }))
		p.area(outerBand, along(func(c finished.Check) float64 { return c.Q025 }), along(func(c finished.Check) float64 { return c.Q975 }))
		p.curve(series(0), along(func(c finished.Check) float64 { return c.Median }))
		p.dots(along(func(c finished.Check) float64 { return c.Observed }))
		panels = append(panels, p)
	}
	columns, height := panelsOf(len(panels))
	return Figure{
		Name: "trajectories", Title: "The fitted trajectories over the data",
		Caption: "What the fitted model draws at each observed time, with the noise of an observation, joined by straight lines." + leftOut(len(panels), len(curves), "trajectories"),
		drawing: grid(panels, columns, height, []entry{
			{"data", symbolSwatch(dataStyle)}, {"median", lineSwatch(series(0))}, {"50%", areaSwatch(innerBand)}, {"95%", areaSwatch(outerBand)},
		}),
	}
}

// dots draws the data, smaller where they are many.
func (p *panel) dots(points []point) {
	if len(points) > 60 {
		p.cloud(ink, points)
	} else {
		p.symbols(dataStyle, points...)
	}
}

func againstTheModel(all []finished.Check) Figure {
	const mostLines, mostRows = 4, 200
	lines := grouping.By(all, func(c finished.Check) int64 { return c.Line })
	var panels []*panel
	longest := 0
	caption := fmt.Sprintf("The distribution of the data, over those of %d data sets drawn from the fitted model. "+
		"Next to it, the data with the model's 95%% predictive interval for each row.", len(all[0].Replicas))
	for _, line := range first(lines, mostLines) {
		panels = append(panels, distributions(line.Items), rowIntervals(thinned(line.Items, mostRows)))
		longest = max(longest, len(line.Items))
	}
	if longest > mostRows {
		caption += fmt.Sprintf(" The intervals are of at most %d evenly spaced rows.", mostRows)
	}
	return Figure{
		Name: "checks", Title: "The data against draws from the fitted model", Caption: caption + leftOut(mostLines, len(lines), "observed variables"),
		drawing: grid(panels, 2, 170, []entry{{"data", ribbonSwatch(dataStyle)}, {"the fitted model", lineSwatch(style{color: skyBlue, width: 1.2})}}),
	}
}

// distributions has the ECDF of a line's data, and of each replica.
func distributions(rows []finished.Check) *panel {
	p := &panel{x: axis{label: rows[0].Variable}, y: axis{label: "share of rows below", fixed: between(-0.02, 1.02)}}
	ecdf := func(s style, of func(finished.Check) float64) {
		const mostSteps = 150
		values := make([]float64, len(rows))
		for i, c := range rows {
			values[i] = of(c)
		}
		sorted, steps := stats.Sort(values), []point(nil)
		for i, stride := 0, (len(sorted)+mostSteps-1)/mostSteps; i < len(sorted); i += stride {
			end := min(i+stride, len(sorted))
			steps = append(steps, point{sorted[i], float64(i) / float64(len(sorted))}, point{sorted[end-1], float64(end) / float64(len(sorted))})
		}
		p.curve(s, steps)
	}
	for replica := range rows[0].Replicas {
		ecdf(style{color: skyBlue, width: 0.6}, func(c finished.Check) float64 { return c.Replicas[replica] })
	}
	ecdf(dataStyle, func(c finished.Check) float64 { return c.Observed })
	return p
}

// rowIntervals places each row at its x or, without one, at the model's median.
func rowIntervals(rows []finished.Check) *panel {
	p := &panel{x: axis{label: cmp.Or(rows[0].XName, "the model's median")}, y: axis{label: rows[0].Variable}}
	data := make([]point, len(rows))
	for i, c := range rows {
		if data[i] = (point{c.X, c.Observed}); c.XName == "" {
			data[i].x = c.Median
		}
		p.bar(style{color: translucent(skyBlue, 0.7), width: 1}, point{data[i].x, c.Q025}, point{data[i].x, c.Q975})
	}
	p.dots(data)
	return p
}
