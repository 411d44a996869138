package figures

import (
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

func init() { register(10, outputOf(results.Energy), energies) }

// A cooling is the course of one annealed cell.
type cooling struct {
	state, best    []spread
	beta, observed []point
}

// energies follows the energy of an anneal stage, beside its schedule.
func energies(r *run, t results.Table) ([]Figure, error) {
	var cells [4]cooling
	titles, more, err := firstCells(r, t, len(cells), func(b table.Batch) func(cell, row int) {
		steps, seen, betas, quantities := column.Iteration.Of(b), column.Observations.Of(b), column.Beta.Of(b), column.Quantity.Of(b)
		low, median, high := column.Q05.Of(b), column.Median.Of(b), column.Q95.Of(b)
		return func(cell, row int) {
			c, n := &cells[cell], float64(steps[row])
			if quantities[row] == "best" {
				c.best = append(c.best, spread{n, low[row], median[row], high[row]})
				return
			}
			c.state, c.beta = append(c.state, spread{n, low[row], median[row], high[row]}), append(c.beta, point{n, betas[row]})
			if seen[row] != table.NullInt {
				c.observed = append(c.observed, point{n, float64(seen[row])})
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var panels []*panel
	legend := []entry{{"state", lineSwatch(series(1))}, {"best point", lineSwatch(series(0))}, {"beta", lineSwatch(series(2))}}
	for i, title := range titles {
		steps := axis{label: "step n", scale: logarithmic}
		energy := &panel{title: title, x: steps, y: axis{label: "energy"}}
		energy.ribbon(series(1), cells[i].state)
		energy.ribbon(series(0), cells[i].best)
		schedule := &panel{title: title, x: steps, y: axis{label: "beta", scale: logIfWide}}
		if schedule.curve(series(2), cells[i].beta); cells[i].observed != nil {
			schedule.curve(series(3), cells[i].observed)
			schedule.y.label, legend = "beta, observations", append(legend, entry{"observations", lineSwatch(series(3))})
		}
		panels = append(panels, energy, schedule)
	}
	return []Figure{{
		Name: "energy", Title: "Energy against n",
		Caption: "The estimated energy, as the median over replicates with the band from 5% to 95%. It can rise when observations come in. " +
			"Next to it: the inverse temperature, and the observations that the estimate is made from, if any." + targetsCut(more),
		drawing: grid(panels, 2, 170, withoutRepeats(legend)),
	}}, nil
}
