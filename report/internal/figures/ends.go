package figures

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

func init() { register(20, outputOf(results.Ends), ends) }

const (
	// namedOptima get a colour each, and the others share one.
	namedOptima = 5
	// mostEnds is how many replicates of a cell get a dot.
	mostEnds = 2000
)

// An ending holds where the replicates of one cell ended, by optimum.
type ending [namedOptima + 1]struct {
	count int
	// values has a list for the log density and for each variable.
	values [][]float64
}

// ends shows how many of an anneal stage's replicates reached each optimum, and where those lie.
func ends(r *run, t results.Table) ([]Figure, error) {
	names := []string{string(column.LogDensity)}
	for _, f := range t.Columns[t.Columns.Index(string(column.OnBound))+1:] {
		names = append(names, f.Name)
	}
	labels, err := finished.ReadLabels(r.Folder, t.Stage)
	if err != nil {
		return nil, err
	}
	var cells [4]ending
	var targets [len(cells)]finished.Target
	titles, more, err := firstCells(r, t, len(cells), func(b table.Batch) func(cell, row int) {
		optima, replicates, values := column.Optimum.Of(b), column.Replicate.Of(b), make([][]float64, len(names))
		for i, name := range names {
			values[i] = table.Float(name).Of(b)
		}
		stages, cases := column.Target.Of(b), column.Case.Of(b)
		return func(cell, row int) {
			targets[cell] = finished.Target{Stage: stages[row], Case: cases[row]}
			group := &cells[cell][namedOptima]
			if n := optima[row]; 1 <= n && n <= namedOptima {
				group = &cells[cell][n-1]
			}
			if group.count++; group.values == nil {
				group.values = make([][]float64, len(names))
			}
			for i := 0; i < len(names) && replicates[row] < mostEnds; i++ {
				group.values[i] = append(group.values[i], values[i][row])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	shown := first(names, 2)
	if len(titles) == 1 {
		shown = first(names, mostPanels+2)
	}
	var panels []*panel
	for i, title := range titles {
		panels = append(panels, cells[i].shares(title))
		for v, name := range shown {
			panels = append(panels, cells[i].strips(v, labels.Show(name, targets[i])))
		}
	}
	return []Figure{{
		Name: "ends", Title: "Where the replicates ended",
		Caption: fmt.Sprintf("The share of the replicates at each optimum of the table %s_optima, and a dot for each final estimate, spread up and down to show them all. ", t.Stage) +
			"The components of a mixture may have any labels." + leftOut(len(shown)-1, len(names)-1, "variables") + targetsCut(more),
		drawing: grid(panels, 3, 115, nil),
	}}, nil
}

// rows is an axis with a row for each optimum.
func (e *ending) rows() axis {
	a := axis{label: "optimum"}
	for i, group := range e {
		if group.count > 0 {
			a.names = append(a.names, fmt.Sprint(i+1))
		}
	}
	if e[namedOptima].count > 0 {
		a.names[len(a.names)-1] = "others"
	}
	a.fixed = between(0.5-float64(len(a.names)), 0.5)
	return a
}

func (e *ending) shares(title string) *panel {
	p := &panel{title: title, x: axis{label: "share of replicates", fixed: between(0, 1)}, y: e.rows()}
	total := 0
	for _, group := range e {
		total += group.count
	}
	for i := range p.y.names {
		const half = 0.3
		share, y := float64(e[i].count)/float64(total), -float64(i)
		p.area(palette[i], []point{{0, y - half}, {share, y - half}}, []point{{0, y + half}, {share, y + half}})
	}
	return p
}

func (e *ending) strips(variable int, name string) *panel {
	p := &panel{x: axis{label: name}, y: e.rows()}
	for i := range p.y.names {
		var dots []point
		for j, x := range slices.DeleteFunc(e[i].values[variable], func(x float64) bool { return !drawable(x) }) {
			// Multiples of the golden ratio fill an interval evenly.
			_, offset := math.Modf(0.5 + float64(j)*math.Phi)
			dots = append(dots, point{x, 0.7*(offset-0.5) - float64(i)})
		}
		p.cloud(palette[i], dots)
	}
	// Estimates that agree to many digits are one place, not a spread.
	v := &p.x.values
	margin := 0.1
	if variable > 0 {
		margin = 0.01 * max(math.Abs(v.low), math.Abs(v.high))
	}
	v.cover(v.low-margin, v.high+margin)
	return p
}
