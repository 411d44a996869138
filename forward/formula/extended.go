package formula

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// extend returns the density that also reads the unconstrained coordinates, and takes from them the
// logs of the parameters' distances from their bounds. It returns nil if the formula has no such log.
func (t *target) extend(c *compiled) *compiled {
	g, gaps := graph.New(), map[*graph.Node]graph.LogGaps{}
	e := *c
	e.coordinates, e.derivatives = map[string]*graph.Node{}, new(derivatives)
	for _, p := range t.Parameters {
		rows, _ := t.narrowed.Find(p.Name)
		low, high := t.narrowed.Bounds(rows.First)
		if bounded := !math.IsInf(low, 0) || !math.IsInf(high, 0); p.Value.Simplex || bounded && t.narrowed.Entrywise(p.Name) {
			free := t.narrowed.Coordinates(p.Name)
			e.coordinates[p.Name] = graph.Input(free.End-free.First, graph.PerRun, graph.Reals)
			gaps[c.inputs[p.Name]] = logGaps(g, e.coordinates[p.Name], graph.Interval{Low: low, High: high}, p.Value.Simplex)
		}
	}
	before := append([]*graph.Node{c.total}, c.derived...)
	after := g.WithLogGaps(gaps, before)
	if slices.Equal(before, after) {
		return nil
	}
	e.total, e.derived = after[0], after[1:]
	return &e
}

// logGaps returns the logs of the gaps that the coordinates u stand for in [forward.Space.Unconstrained].
func logGaps(g *graph.Graph, u *graph.Node, bounds graph.Interval, simplex bool) graph.LogGaps {
	gaps := graph.LogGaps{Bounds: bounds}
	switch zero := g.Number(0); {
	case simplex:
		all := g.Join(u, zero)
		all = g.Sub(all, g.MaxRow(all))
		gaps.Above = g.Sub(all, g.Apply(graph.Log, g.Sum(g.Apply(graph.Exp, all), all.Length)))
	case math.IsInf(bounds.High, 1):
		gaps.Above = u
	case math.IsInf(bounds.Low, -1):
		gaps.Below = u
	default:
		width := g.Apply(graph.Log, g.Number(bounds.High-bounds.Low))
		gaps.Above, gaps.Below = g.Sub(width, g.Apply(graph.LogAddExp, zero, g.Neg(u))), g.Sub(width, g.Apply(graph.LogAddExp, zero, u))
	}
	return gaps
}

// Extended implements [forward.Extensible].
func (d *density) Extended() forward.Density {
	if d.compiled != d.target.exact {
		return nil
	}
	if extended := d.target.extend(d.compiled); extended != nil {
		return d.target.newDensity(extended, d.simulated, d.point.Width())
	}
	return nil
}
