package formula

import (
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/lanes"
)

// differentiable reports whether the density has a gradient, through every outside vector that it needs.
func (c *compiled) differentiable() bool {
	return graph.Differentiable(c.total) && !slices.ContainsFunc(c.predictionsFor(c.total), func(p prediction) bool {
		return !p.Traits().Gradient || slices.ContainsFunc(p.inputs, func(input *graph.Node) bool { return !graph.Differentiable(input) })
	})
}

// A reverseLink carries the gradient back through one outside vector.
type reverseLink struct {
	*link
	// sensitivity computes the gradient by the vector, and adjoint takes that by its inputs, end to end.
	sensitivity *graph.Program
	adjoint     *lanes.Mat
}

// reverse compiles the reverse pass, which meets the vectors from the last to the first.
func (d *outsideDensity) reverse() {
	g, f := graph.New(), d.formula
	outputs, adjoints := []*graph.Node{f.total}, []*graph.Node{g.Number(1)}
	for _, l := range slices.Backward(d.forDensity) {
		r := reverseLink{l, f.program(g.Pullback(outputs, adjoints, []*graph.Node{l.output})...), lanes.NewMat(len(l.pointOf(0)), len(d.verdict))}
		first := 0
		for _, input := range l.inputs {
			if adjoint := graph.Input(input.Length, graph.PerRun, graph.Reals); input.Level == graph.PerRun {
				f.memory[adjoint] = r.adjoint.Slice(first, first+input.Length).Flat()
				outputs, adjoints = append(outputs, input), append(adjoints, adjoint)
			}
			first += input.Length
		}
		d.reversed = append(d.reversed, r)
	}
	var parameters []*graph.Node
	for _, p := range f.places {
		parameters = append(parameters, p.input)
	}
	d.slopes = f.program(g.Pullback(outputs, adjoints, parameters)...)
}

// Gradient implements [forward.Differentiable]. A lane whose density is 0 or undefined gets the slopes of
// the formula alone, or NaN: the model is not asked about it.
func (d *outsideDensity) Gradient(logDensity lanes.Vec, gradient, x *lanes.Mat) error {
	if logDensity == nil {
		logDensity = d.verdict
	}
	if err := d.Evaluate(logDensity, x); err != nil {
		return err
	}
	if d.slopes == nil {
		d.reverse()
	}
	for _, r := range d.reversed {
		if err := r.pullBack(logDensity); err != nil {
			return err
		}
	}
	d.slopes.Run()
	copy(gradient.Flat(), slices.Concat(d.slopes.Outputs...))
	return nil
}

func (r reverseLink) pullBack(logDensity lanes.Vec) error {
	r.sensitivity.Run()
	byVector, sensitivities := r.sensitivity.Outputs[0].Fold(len(logDensity)), make([][]float64, len(logDensity))
	for lane := range r.points {
		if r.points[lane], sensitivities[lane] = nil, byVector.Column(nil, lane); allowed(logDensity[lane]) && forward.Finite(sensitivities[lane]) {
			r.points[lane] = r.pointOf(lane)
		}
	}
	adjoints, err := r.Pullback(r.points, sensitivities)
	clear(r.adjoint.Flat())
	for lane, adjoint := range adjoints {
		if adjoint != nil {
			r.adjoint.SetColumn(lane, adjoint)
		}
	}
	return err
}
