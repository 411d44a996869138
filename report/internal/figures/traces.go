package figures

import (
	"fmt"

	"github.com/roadrunner/roadrunner/internal/results"
)

func init() { register(30, outputOf(results.Draws), traces) }

// traces follows the chains of one replicate.
func traces(r *run, t results.Table) ([]Figure, error) {
	const mostPoints = 500
	excerpt, err := r.draws(t)
	if err != nil || len(excerpt.Cells) == 0 {
		return nil, err
	}
	cells := first(excerpt.Cells, mostPanels)
	var panels []*panel
	var legend []entry
	for _, d := range cells {
		for _, variable := range first(d.Variables, max(variablesEach(len(cells)), min(2, 8/len(cells)))) {
			p := &panel{x: axis{label: "iteration"}, y: axis{label: excerpt.Labels.Show(variable, d.Target)}}
			if len(excerpt.Cells) > 1 {
				p.title = excerpt.Title(d)
			}
			for i, chain := range first(d.Chains, len(palette)) {
				if i == len(legend) {
					legend = append(legend, entry{fmt.Sprint("chain ", i+1), lineSwatch(series(i))})
				}
				p.curve(style{color: translucent(palette[i], 0.75), width: 0.45}, thinned(zip(chain.Iterations, chain.Values[variable]), mostPoints))
			}
			panels = append(panels, p)
		}
	}
	return []Figure{{
		Name: "traces", Title: "Traces",
		Caption: fmt.Sprintf("The chains of one replicate, each thinned to at most %d of its kept draws.", mostPoints) +
			variablesCut(excerpt, len(panels), len(cells)) + leftOut(len(cells), excerpt.All, "cells"),
		drawing: grid(panels, 2, 105, legend),
	}}, nil
}
