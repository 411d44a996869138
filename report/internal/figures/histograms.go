package figures

import (
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(20, outputOf(results.Draws), histograms) }

// A marginal names the distribution of one variable of a target.
type marginal struct {
	target   finished.Target
	variable string
}

// histograms sets each sampler's draws over the true density, where that is known.
func histograms(r *run, t results.Table) ([]Figure, error) {
	excerpt, err := r.draws(t)
	if err != nil || len(excerpt.Cells) == 0 {
		return nil, err
	}
	truths, err := readMarginals(r, t.Stage, excerpt)
	if err != nil {
		return nil, err
	}
	legend := r.legend(excerpt.Samplers(), lineSwatch)
	if len(truths) > 0 {
		legend = append(legend, entry{"true density", areaSwatch(lightGrey)})
	}
	targets := excerpt.ByTarget()
	var panels []*panel
	for _, target := range targets {
		for _, variable := range first(target.Items[0].Variables, max(variablesEach(len(targets)), min(2, 4/len(targets)))) {
			p := histogramPanel(r, target.Items, variable, truths[marginal{target.Key, variable}])
			p.title, p.x.label = excerpt.Name(target.Key), excerpt.Labels.Show(variable, target.Key)
			panels = append(panels, p)
		}
	}
	columns, height := panelsOf(len(panels))
	return []Figure{{
		Name: "histograms", Title: "Histograms of the draws",
		Caption: "The kept draws of one replicate, with its chains pooled." + targetsCut(excerpt.More) + variablesCut(excerpt, len(panels), len(targets)),
		drawing: grid(panels, columns, height, legend),
	}}, nil
}

// variablesCut owns up to a figure with fewer panels than its subjects have variables.
func variablesCut(e finished.Excerpt, panels, subjects int) (caption string) {
	var undefined []string
	for _, d := range e.Cells {
		for _, variable := range d.Undefined {
			undefined = append(undefined, e.Labels.Show(variable, d.Target))
		}
	}
	if undefined != nil {
		slices.Sort(undefined)
		caption = " Left out where it is undefined in some draws: " + strings.Join(first(slices.Compact(undefined), mostPanels), ", ") + "."
	}
	if slices.ContainsFunc(e.Cells, func(d *finished.Draws) bool { return len(d.Variables)*subjects > panels }) {
		caption += " Only the first variables are shown."
	}
	return caption
}

// readMarginals reads the true densities of the excerpt's targets.
func readMarginals(r *run, stage string, excerpt finished.Excerpt) (map[marginal][]point, error) {
	truths := map[marginal][]point{}
	err := excerpt.Join(r.Folder, stage, results.Marginals, func(b table.Batch) func(finished.Cell, int) {
		variables, xs, densities := column.Variable.Of(b), column.X.Of(b), column.Density.Of(b)
		return func(cell finished.Cell, row int) {
			m := marginal{cell.Target, variables[row]}
			truths[m] = append(truths[m], point{xs[row], densities[row]})
		}
	})
	return truths, err
}

func histogramPanel(r *run, cells []*finished.Draws, variable string, truth []point) *panel {
	p := &panel{y: axis{label: "density"}}
	cells = slices.DeleteFunc(slices.Clone(cells), func(d *finished.Draws) bool { return slices.Contains(d.Undefined, variable) })
	// The range leaves out the furthest draws and the faintest density, so that heavy tails do not flatten the rest.
	const tail = 0.002
	var span, heights interval
	fewest := math.MaxInt
	for _, d := range cells {
		sorted := stats.Sort(d.Pooled(variable))
		span.cover(sorted.Quantile(tail), sorted.Quantile(1-tail))
		fewest = min(fewest, len(sorted))
	}
	for _, at := range truth {
		heights.cover(at.y)
	}
	floor := make([]point, len(truth))
	for i, at := range truth {
		if floor[i].x = at.x; at.y > 5*tail*heights.high {
			span.cover(at.x)
		}
	}
	p.x.fixed = span.padded(0.05)
	p.area(lightGrey, floor, truth)
	bins := min(60, max(10, int(3*math.Cbrt(float64(fewest)))))
	for _, d := range cells {
		s := r.style(d.Sampler)
		s.width = 0.9
		outline := steps(d.Pooled(variable), p.x.fixed, bins)
		if p.curve(s, outline); len(cells) == 1 && truth == nil {
			p.area(translucent(s.color, 0.2), []point{{p.x.fixed.low, 0}, {p.x.fixed.high, 0}}, outline)
		}
	}
	p.y.fixed = between(0, p.y.limits().high)
	return p
}

// steps is the outline of a histogram whose area is the share of the values within span.
func steps(values []float64, span interval, bins int) []point {
	width := (span.high - span.low) / float64(bins)
	counts := make([]float64, bins)
	for _, x := range values {
		if bin := (x - span.low) / width; 0 <= bin && bin < float64(bins) {
			counts[int(bin)]++
		}
	}
	var outline []point
	for i, count := range counts {
		left, density := span.low+float64(i)*width, count/(float64(len(values))*width)
		outline = append(outline, point{left, density}, point{left + width, density})
	}
	return outline
}
