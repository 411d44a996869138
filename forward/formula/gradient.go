package formula

import (
	"slices"
	"sync"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
)

// A place is an input, and the rows of a point that hold it.
type place struct {
	input *graph.Node
	forward.Rows
}

// places lists the inputs that a point holds: the parameters, and then any coordinates.
func (t *target) places(c *compiled) (all []place) {
	for _, p := range t.Parameters {
		rows, _ := t.space.Find(p.Name)
		all = append(all, place{c.inputs[p.Name], rows})
	}
	parameters := all[len(all)-1].End
	for _, p := range t.Parameters {
		if input := c.coordinates[p.Name]; input != nil {
			rows := t.space.Coordinates(p.Name)
			all = append(all, place{input, forward.Rows{First: parameters + rows.First, End: parameters + rows.End}})
		}
	}
	return all
}

// derivatives are the nodes of a gradient. The first block that needs them makes them for all.
type derivatives struct {
	once sync.Once
	// slopes has a node for each place. Total has the bits of the density's own, and shares its work with them.
	slopes []*graph.Node
	total  *graph.Node
}

// Gradient implements [forward.Differentiable].
func (d *density) Gradient(logDensity lanes.Vec, gradient, x *lanes.Mat) error {
	program, width := d.gradientProgram(logDensity != nil), x.Width()
	for _, p := range d.places {
		copy(d.point.Flat()[p.First*width:p.End*width], x.Flat()[p.First*width:])
	}
	program.Run()
	filled := 0
	for i, p := range d.places {
		clear(gradient.Flat()[filled : p.First*width])
		filled = p.First*width + copy(gradient.Flat()[p.First*width:], program.Outputs[i])
	}
	clear(gradient.Flat()[filled:])
	if logDensity != nil {
		copy(logDensity, program.Outputs[len(d.places)])
	}
	return nil
}

// gradientProgram returns the program for the slopes, and after them perhaps the log density.
func (d *density) gradientProgram(withDensity bool) *graph.Program {
	if withDensity && d.slopesAndTotal == nil {
		d.slopesAndTotal = d.program(append(slices.Clone(d.differentiate().slopes), d.derivatives.total)...)
	}
	if withDensity {
		return d.slopesAndTotal
	}
	if d.slopesAlone == nil {
		d.slopesAlone = d.program(d.differentiate().slopes...)
	}
	return d.slopesAlone
}

func (d *density) differentiate() *derivatives {
	d.derivatives.once.Do(func() {
		var inputs []*graph.Node
		for _, p := range d.places {
			inputs = append(inputs, p.input)
		}
		d.derivatives.total, d.derivatives.slopes = graph.Gradient(d.total, inputs)
	})
	return d.derivatives
}

// noteJump records that the density jumps where x does, if the user wrote it and it moves with the
// parameters. Our own definitions, such as that of tanh, compare numbers and yet are continuous.
func (c *compiler) noteJump(x *graph.Node) *graph.Node {
	c.jumps = c.jumps || c.caller == nil && c.scope == nil && x.Level == graph.PerRun
	return x
}

// stepFunctions are the functions that jump.
var stepFunctions = []string{"floor", "ceil", "round", "sign"}
