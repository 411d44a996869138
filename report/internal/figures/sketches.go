package figures

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() {
	register(4, outputOf(results.Thinned), fromSketches(pairs))
	register(5, outputOf(results.RankCounts), fromSketches(ranks))
}

// picturedCases picks a case of each of a fit's first models: the first that has not converged, or else the first.
func picturedCases(r *run, stage string, draw func(finished.Target) ([]Figure, error)) (figures []Figure, err error) {
	fits, err := finished.Reviews(r.Folder, stage)
	models := grouping.By(slices.DeleteFunc(fits, func(f finished.Fit) bool { return f.Replicates == 0 }), modelOf)
	for _, model := range first(models, mostModels) {
		fit := model.Items[max(0, slices.IndexFunc(model.Items, func(f finished.Fit) bool { return !f.Converged() }))]
		own, err := draw(fit.Target)
		if err != nil {
			return nil, err
		}
		for i := range own {
			if len(model.Items) > 1 {
				own[i].Caption += fmt.Sprintf(" The case is %s, one of %d.", fit.Target.Case, len(model.Items))
			}
			if fit.Replicates > 1 {
				own[i].Caption += fmt.Sprintf(" The replicate is the first of %d.", fit.Replicates)
			}
		}
		figures = append(figures, ofModel(own, model.Key, len(models))...)
	}
	return figures, err
}

func fromSketches(draw func([]finished.Sketch) Figure) maker {
	return func(r *run, t results.Table) ([]Figure, error) {
		return picturedCases(r, t.Stage, func(target finished.Target) ([]Figure, error) {
			sketches, err := finished.Sketches(r.Folder, t, target)
			if len(sketches) == 0 {
				return nil, err
			}
			return []Figure{draw(sketches)}, err
		})
	}
}

func chainLegend(chains int, sample func(style) swatch) (legend []entry) {
	for c := range chains {
		legend = append(legend, entry{fmt.Sprint("chain ", c+1), sample(series(c))})
	}
	return legend
}

// pairs has a histogram of each parameter, and below it the draws of it against each later one.
func pairs(sketches []finished.Sketch) Figure {
	n := len(sketches)
	draws, spans := make([][]float64, n), make([]interval, n)
	for i, s := range sketches {
		draws[i] = slices.Concat(s.Chains...)
		// The furthest draws of a heavy tail would flatten the rest.
		sorted := stats.Sort(draws[i])
		spans[i].cover(sorted.Quantile(0.002), sorted.Quantile(0.998))
		spans[i] = spans[i].padded(0.1)
	}
	panels := make([]*panel, n*n)
	for row := range n {
		for column := range row + 1 {
			p := &panel{x: axis{label: sketches[column].Variable, fixed: spans[column], bare: row < n-1}, y: axis{label: sketches[row].Variable, fixed: spans[row], bare: column > 0}}
			if panels[row*n+column] = p; row == column {
				p.y = axis{bare: true}
				outline := steps(draws[row], spans[row], 20)
				p.curve(style{color: grey, width: 0.7}, outline)
				p.area(lightGrey, []point{{spans[row].low, 0}, {spans[row].high, 0}}, outline)
				p.y.fixed = between(0, p.y.limits().high)
				continue
			}
			for c, chain := range sketches[row].Chains {
				p.cloud(translucent(series(c).color, 0.55), zip(sketches[column].Chains[c], chain))
			}
		}
	}
	f := Figure{Name: "pairs", Title: "A histogram of the posterior", Caption: fmt.Sprintf("%d evenly spaced draws.", len(draws[0]))}
	var legend []entry
	if n > 1 {
		f.Title, legend = "The parameters in pairs", chainLegend(len(sketches[0].Chains), func(s style) swatch { return dotEntry("", s.color).swatch })
		f.Caption = fmt.Sprintf("%d evenly spaced draws of %d parameters, with each one's histogram on the diagonal.", len(draws[0]), n)
	}
	f.drawing = func(width vg.Length) layout {
		return tiling{n, min(180, max(0.9*width/vg.Length(n), 56)), 4}.layOut(panels, legend, width)
	}
	return f
}

// ranks shows how each chain's draws rank among those of all (Vehtari and others 2021).
func ranks(sketches []finished.Sketch) Figure {
	var panels []*panel
	for _, s := range sketches {
		p := &panel{title: s.Variable, x: axis{label: "rank, %", fixed: between(0, 100)}}
		p.rule(func(x, _ interval) (point, point) { return point{x.low, 1}, point{x.high, 1} })
		p.y.values.cover(0, 2)
		for c, counts := range s.Chains {
			even, width := stats.Average(counts).Mean, 100/float64(len(counts))
			var outline []point
			for bin, count := range counts {
				outline = append(outline, point{width * float64(bin), count / even}, point{width * float64(bin+1), count / even})
			}
			p.curve(style{color: series(c).color, width: 0.8}, outline)
		}
		panels = append(panels, p)
	}
	legend := chainLegend(len(sketches[0].Chains), lineSwatch)
	return Figure{
		Name: "ranks", Title: "Rank plots of the chains",
		Caption: "How many of each chain's draws lie in each twentieth of all the draws, over the even share. Chains that have mixed stay near the dashed line.",
		drawing: func(width vg.Length) layout {
			return tiling{min(len(panels), max(2, int(width/125))), 100, 10}.layOut(panels, legend, width)
		},
	}
}
