package formula

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
)

// simulate draws each replicate's own columns. With the parameters at the truth
// all is constant, so compiling a line is enough to know its law.
func (t *target) simulate(replicates lanes.Replicates) (map[string]*lanes.Mat, error) {
	if len(t.Simulate) == 0 {
		return nil, nil
	}
	columns := map[string]*lanes.Mat{}
	for _, name := range t.Simulate {
		columns[name] = lanes.NewMat(t.rows, replicates.Count)
	}
	return columns, attempt(func() {
		var c *compiler
		for lane := range replicates.Count {
			if lane == 0 || replicates.Replicate(lane) != replicates.Replicate(lane-1) {
				c = t.atTruth(replicates.Lane(lane))
			}
			for _, name := range t.Simulate {
				columns[name].SetColumn(lane, c.declared(nil, name).node.Values)
			}
		}
	})
}

// atTruth returns a compiler that draws one replicate's column when it is first needed.
func (t *target) atTruth(replicate lanes.Replicates) *compiler {
	c := t.newCompiler(nil)
	c.unknown = func(name string) *graph.Node {
		if rows, isParameter := t.space.Find(name); isParameter {
			return c.g.Vector(t.truePoint[rows.First:rows.End])
		}
		if v := t.outsideNamed(name); v != nil {
			return t.predictAtTruth(c, v, replicate)
		}
		return c.draw(t.linesOf(name)[0], &random{stream: replicate.Streams("data "+name, 0), one: lanes.NewMat(1, 1)})
	}
	return c
}

func (c *compiler) draw(l line, r *random) *graph.Node {
	defer c.enter(frame{})()
	law := c.law(l.law)
	// The log density of a column that is not yet known checks the arguments alone.
	s := law.logDensity(c, value{node: graph.Input(c.rows, graph.PerBlock, graph.Reals), at: l.value})
	c.open(s.invalid)
	values := make([]float64, c.rows)
	for row := range values {
		values[row] = law.draw(r, row)
	}
	if slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		panic(c.mistakef(l.law, "at the truth, this distribution gives numbers too large to hold; choose a milder truth"))
	}
	return c.g.Vector(values)
}
