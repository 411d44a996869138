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
				var err error
				if c, err = t.atTruth(replicates.Lane(lane)); err != nil {
					panic(mistake{err})
				}
			}
			for _, name := range t.Simulate {
				columns[name].SetColumn(lane, c.declared(nil, name).node.Values)
			}
		}
	})
}

// atTruth returns a compiler that draws one replicate's column when it is first needed.
func (t *target) atTruth(replicate lanes.Replicates) (*compiler, error) {
	if t.DrawsTruth {
		c, err := t.drawTruth(replicate, true)
		if err == nil {
			t.noteTruth(c, replicate)
		}
		return c, err
	}
	return t.simulator(replicate, 0, func(c *compiler, name string) *graph.Node {
		rows, _ := t.space.Find(name)
		return c.g.Vector(t.truePoint[rows.First:rows.End])
	}), nil
}

// simulator returns such a compiler for the truth that parameter gives. Each try has other random numbers.
func (t *target) simulator(replicate lanes.Replicates, try int, parameter func(c *compiler, name string) *graph.Node) *compiler {
	c := t.newCompiler(nil)
	c.unknown = func(name string) *graph.Node {
		if _, isParameter := t.space.Find(name); isParameter {
			return parameter(c, name)
		}
		if v := t.outsideNamed(name); v != nil {
			return t.predictAtTruth(c, v, replicate)
		}
		return c.draw(t.linesOf(name)[0], newRandom(replicate.Streams("data "+name, try)))
	}
	return c
}

// constantLaw compiles the law of a line with so many rows, all of whose arguments are known.
func (c *compiler) constantLaw(l line, rows int) law {
	defer c.enter(frame{})()
	law := c.law(l.law)
	// The log density of a column that is not yet known checks the arguments alone.
	s := law.logDensity(c, value{node: graph.Input(rows, graph.PerBlock, graph.Reals), at: l.value})
	c.open(s.invalid)
	return law
}

func (c *compiler) draw(l line, r *random) *graph.Node {
	law, values := c.constantLaw(l, c.rows), make([]float64, c.rows)
	for row := range values {
		values[row] = law.draw(r, row)
	}
	if slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
		panic(c.mistakef(l.law, "at the truth, this distribution gives numbers too large to hold; choose a milder truth"))
	}
	return c.g.Vector(values)
}
