package formula

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
)

// A density runs a compiled script on one block.
type density struct {
	target *target
	*compiled
	simulated map[string]*lanes.Mat
	// point is where the programs read the parameters.
	point            *lanes.Mat
	memory           map[*graph.Node]lanes.Vec
	places           []place
	evaluate, derive *graph.Program
	// These are compiled when they are first needed.
	slopesAlone, slopesAndTotal *graph.Program
}

func (t *target) newDensity(c *compiled, simulated map[string]*lanes.Mat, width int) *density {
	parameters, coordinates := len(t.space.Names()), 0
	if c.coordinates != nil {
		coordinates = t.space.Dimension()
	}
	d := &density{
		target: t, compiled: c, simulated: simulated, places: t.places(c),
		point: lanes.NewMat(parameters+coordinates, width), memory: map[*graph.Node]lanes.Vec{},
	}
	for _, p := range d.places {
		d.memory[p.input] = d.point.Slice(p.First, p.End).Flat()
	}
	for name, numbers := range simulated {
		d.memory[c.inputs[name]] = numbers.Flat()
	}
	d.evaluate, d.derive = d.program(c.total), d.program(c.derived...)
	return d
}

func (d *density) program(outputs ...*graph.Node) *graph.Program {
	return graph.Compile(d.point.Width(), d.memory, outputs...)
}

func (d *density) Evaluate(dst lanes.Vec, x *lanes.Mat) error {
	copy(d.point.Flat(), x.Flat())
	d.evaluate.Run()
	copy(dst, d.evaluate.Outputs[0])
	return nil
}

func (d *density) Derive(dst, x *lanes.Mat) error {
	copy(d.point.Flat(), x.Flat())
	d.derive.Run()
	rest := dst.Flat()
	for _, output := range d.derive.Outputs {
		rest = rest[copy(rest, output):]
	}
	return nil
}

func (d *density) Estimate(n, block int) (forward.Density, error) {
	all := d.target.Observations()
	c, err := d.target.compile(window{seen: min(max(n, 1), all), of: all, block: block})
	if err != nil {
		return nil, err
	}
	return d.target.newDensity(c, d.simulated, d.point.Width()), nil
}

func (d *density) Explain(x *lanes.Mat, lane int) string {
	copy(d.point.Flat(), x.Flat())
	return d.explain(lane, d.terms)
}

// explain names the first of the terms that is not finite at one lane's present point.
func (d *density) explain(lane int, terms []term) string {
	valueOf := func(n *graph.Node) float64 {
		p := d.program(n)
		p.Run()
		return p.Outputs[0][lane]
	}
	for _, f := range d.failures {
		if valueOf(f.where) != 0 {
			return f.String()
		}
	}
	for _, t := range terms {
		for _, f := range t.faults {
			if valueOf(f.where) != 0 {
				return fmt.Sprintf("in the term %q, %v", t.text, f)
			}
		}
		if total := valueOf(t.total); math.IsNaN(total) || math.IsInf(total, 0) {
			return fmt.Sprintf("the term %q is %v", t.text, total)
		}
	}
	return "the sum of the terms overflows"
}
