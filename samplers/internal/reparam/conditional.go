package reparam

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

const (
	// A conditional mode is reached when a Newton step predicts a gain below convergedGain, or after mostSteps.
	convergedGain, mostSteps = 0.001, 8
	// A step that predicts less than smallGain is taken whole, unless it loses as much. In a skewed conditional
	// it need not gain: wide differences lead to a point beside the mode, which is nearer to the mean.
	smallGain = 2
	// The finite differences in a conditional span a whole standard deviation, which smooths over kinks.
	conditionalSpacing = 1
)

// A funnel is a density that is about normal, given its scale parameters.
type funnel struct {
	search *modes.Search
	scales []scaleParameter
	// free lists the other coordinates.
	free []int
	// All conditionals share the axes, whose determinant is e^logDet. The product
	// of duals[j] with axes[k] is 1 if j = k, and else 0.
	axes, duals linalg.Matrix
	logDet      float64
}

// A conditional is the Laplace approximation of a funnel, given its scale parameters (23). Its Point is
// the conditional mode. Its axis j is the funnel's, times axisWidths[j], and with each coordinate i
// times coordinateWidths[i]. In a linear model the first follow a scale that enters a prior,
// as in θ ~ N(0, τ), and the second one that multiplies, as in θ = τ·z.
type conditional struct {
	modes.Point
	coordinateWidths, axisWidths []float64
	// logMass is the log of the scale parameters' marginal density, up to a constant (24).
	logMass float64
}

// degenerate reports whether a conditional is so narrow that rounding may have shaped it, as in an improper funnel's neck.
func (c conditional) degenerate() bool {
	for i, x := range c.X {
		if c.coordinateWidths[i] < modes.Resolution*math.Abs(x) {
			return true
		}
	}
	return false
}

func newFunnel(s *modes.Search, scales []scaleParameter, d int) *funnel {
	f := &funnel{search: s, scales: scales}
	for i, axis := range linalg.Identity(d) {
		if !slices.ContainsFunc(scales, func(p scaleParameter) bool { return p.index == i }) {
			f.free, f.axes = append(f.free, i), append(f.axes, axis)
		}
	}
	f.duals = linalg.Clone(f.axes)
	return f
}

// axesOf returns a conditional's axes.
func (f *funnel) axesOf(c conditional) linalg.Matrix {
	axes := linalg.Clone(f.axes)
	for j, axis := range axes {
		lanes.Mul(axis, axis, c.coordinateWidths)
		linalg.Scale(axis, c.axisWidths[j])
	}
	return axes
}

// laplace returns the conditional at the scale parameters of x. It takes
// diagonal Newton steps from x, and starts from the widths of a conditional nearby.
func (f *funnel) laplace(x []float64, near conditional) conditional {
	c := conditional{f.search.PointAt(x), slices.Clone(near.coordinateWidths), slices.Clone(near.axisWidths), math.Inf(-1)}
	for range mostSteps {
		if math.IsInf(c.LogDensity, -1) {
			break
		}
		coordinates := make(linalg.Matrix, len(f.free))
		for j, i := range f.free {
			coordinates[j] = make([]float64, len(x))
			coordinates[j][i] = c.coordinateWidths[i]
		}
		f.fitWidths(c.Point, coordinates, func(j int, factor float64) { c.coordinateWidths[f.free[j]] *= factor })
		newton, predictedGain := f.fitWidths(c.Point, f.axesOf(c), func(j int, factor float64) { c.axisWidths[j] *= factor })
		c.Point = f.takeStep(c.Point, newton, predictedGain)
		c.logMass = c.LogDensity + logProduct(c.coordinateWidths) + logProduct(c.axisWidths) + f.logDet
		if predictedGain < convergedGain {
			break
		}
	}
	return c
}

// takeStep takes a Newton step from p.
func (f *funnel) takeStep(p modes.Point, newton []float64, predictedGain float64) modes.Point {
	if predictedGain < smallGain {
		if next := f.search.PointAt(linalg.Step(p.X, 1, newton)); next.LogDensity > p.LogDensity-smallGain {
			return next
		}
	}
	return f.search.LineSearch(p, newton)
}

// fitWidths tells widen by what factor each axis must grow for the curvature along it to be 1. It
// returns the Newton step for conjugate axes, and its gain on a quadratic. It overwrites the axes.
func (f *funnel) fitWidths(p modes.Point, axes linalg.Matrix, widen func(j int, factor float64)) (newton []float64, predictedGain float64) {
	before := linalg.Clone(axes)
	gradient, curvatures, _ := f.search.ScaleAxes(p, axes, modes.SafeSpacing(conditionalSpacing, p.LogDensity))
	newton = make([]float64, len(p.X))
	for j, axis := range axes {
		curvature := modes.ClampCurvature(curvatures[j])
		widen(j, math.Sqrt(lanes.Dot(axis, axis)/lanes.Dot(before[j], before[j])/curvature))
		linalg.AddScaled(newton, gradient[j]/curvature, axis)
		predictedGain += gradient[j] * gradient[j] / (2 * curvature)
	}
	return newton, predictedGain
}

// conjugateAxes makes the axes conjugate, with a curvature of 1, in one conditional. If they were so in
// another, they stay conjugate there, and so in all whose Hessians are linear combinations of the two.
func (f *funnel) conjugateAxes(c conditional) {
	axes, spacing := f.axesOf(c), modes.SafeSpacing(conditionalSpacing, c.LogDensity)
	curvatures := make([]float64, len(axes))
	for j, axis := range axes {
		curvatures[j] = f.search.Curvature(c.Point, spacing, axis)
	}
	hessian := f.search.Hessian(c.Point, axes, spacing, curvatures)
	for j, row := range hessian {
		lanes.Div(row, row, c.axisWidths)
		linalg.Scale(row, 1/c.axisWidths[j])
	}
	linalg.Diagonalise(hessian, f.axes, f.duals)
	for j, row := range hessian {
		// Differences cannot tell a curvature that is this much less from none.
		root := math.Sqrt(max(math.Abs(row[j]), 1e-12))
		linalg.Scale(f.axes[j], 1/root)
		linalg.Scale(f.duals[j], root)
		f.logDet -= lanes.LogOf(root)
	}
}

func logProduct(factors []float64) (sum float64) {
	for _, factor := range factors {
		sum += lanes.LogOf(factor)
	}
	return sum
}
