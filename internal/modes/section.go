package modes

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// A section's top is reached when a step promises less than reachedTop, or after mostSteps.
	reachedTop, mostSteps = 0.001, 8
	// A step that promises less than nearTop is taken whole, unless it loses as much. In a skewed section
	// it need not gain: wide differences lead to a point beside the mode, which is nearer to the mean.
	nearTop = 2
	// Differences along a section's axes reach a whole standard deviation, which smooths over kinks.
	sectionReach = 1
)

// A funnel is a density whose sections, with the hubs held fixed, are about normal.
type funnel struct {
	*Search
	hubs []hub
	// free lists the other coordinates.
	free []int
	// All sections share the axes, which enclose the volume e^logVolume. The product
	// of duals[j] with axes[k] is 1 if j = k, and else 0.
	axes, duals Frame
	logVolume   float64
}

// A section is a normal around its top. Its axis j is the funnel's, times lengths[j], and with
// each coordinate i times spreads[i]. In a linear model the lengths follow a scale that
// enters a prior, as in θ ~ N(0, τ), and the spreads one that multiplies, as in θ = τ·z.
type section struct {
	Point
	spreads, lengths []float64
	// logMass is Laplace's estimate, up to a constant.
	logMass float64
}

// pinched reports whether a section is so narrow that rounding may have shaped it, as in an improper funnel's neck.
func (c section) pinched() bool {
	for i, x := range c.X {
		if c.spreads[i] < pinch*math.Abs(x) {
			return true
		}
	}
	return false
}

func (s *Search) newFunnel(hubs []hub, d int) *funnel {
	f := &funnel{Search: s, hubs: hubs}
	for i, axis := range unitFrame(d) {
		if !slices.ContainsFunc(hubs, func(h hub) bool { return h.index == i }) {
			f.free, f.axes = append(f.free, i), append(f.axes, axis)
		}
	}
	f.duals = f.axes.clone()
	return f
}

// frame returns a section's axes.
func (f *funnel) frame(c section) Frame {
	frame := f.axes.clone()
	for j, axis := range frame {
		lanes.Mul(axis, axis, c.spreads)
		scale(axis, c.lengths[j])
	}
	return frame
}

// settle returns the section through x, by Newton's steps without cross terms from the shape of one nearby.
func (f *funnel) settle(x []float64, near section) section {
	c := section{Point{x, f.at(x)}, slices.Clone(near.spreads), slices.Clone(near.lengths), math.Inf(-1)}
	for range mostSteps {
		if math.IsInf(c.LogDensity, -1) {
			break
		}
		coordinates := make(Frame, len(f.free))
		for j, i := range f.free {
			coordinates[j] = make([]float64, len(x))
			coordinates[j][i] = c.spreads[i]
		}
		f.normalise(c.Point, coordinates, func(j int, factor float64) { c.spreads[f.free[j]] *= factor })
		newton, promise := f.normalise(c.Point, f.frame(c), func(j int, factor float64) { c.lengths[j] *= factor })
		c.Point = f.advance(c.Point, newton, promise)
		if c.logMass = c.LogDensity + logProduct(c.spreads) + logProduct(c.lengths) + f.logVolume; promise < reachedTop {
			break
		}
	}
	return c
}

// advance takes Newton's step from p.
func (f *funnel) advance(p Point, newton []float64, promise float64) Point {
	if promise < nearTop {
		x := slices.Clone(p.X)
		addTo(x, 1, newton)
		if logDensity := f.at(x); logDensity > p.LogDensity-nearTop {
			return Point{x, logDensity}
		}
	}
	return f.lineSearch(p, newton)
}

// normalise tells stretch by how much each axis must grow for the log density to curve by 1
// along it. It returns Newton's step for conjugate axes, and its gain on a quadratic. It overwrites the frame.
func (f *funnel) normalise(p Point, frame Frame, stretch func(j int, factor float64)) (newton []float64, promise float64) {
	before := frame.clone()
	slopes, curvatures, _ := f.fitAxes(p, frame, differenceStep(sectionReach, p.LogDensity))
	newton = make([]float64, len(p.X))
	for j, axis := range frame {
		curvature := tame(curvatures[j])
		stretch(j, math.Sqrt(lanes.Dot(axis, axis)/lanes.Dot(before[j], before[j])/curvature))
		addTo(newton, slopes[j]/curvature, axis)
		promise += slopes[j] * slopes[j] / (2 * curvature)
	}
	return newton, promise
}

// turnAxes makes the axes conjugate, with a curvature of 1, in one section. If they were so
// in another, they stay conjugate there, and so in all whose Hessians are blends of the two.
func (f *funnel) turnAxes(c section) {
	frame, step := f.frame(c), differenceStep(sectionReach, c.LogDensity)
	curvatures := make([]float64, len(frame))
	for j, axis := range frame {
		curvatures[j] = f.bend(c.Point, step, axis)
	}
	hessian := f.correlations(c.Point, frame, step, curvatures)
	for j, row := range hessian {
		lanes.Div(row, row, c.lengths)
		scale(row, 1/c.lengths[j])
	}
	diagonalise(hessian, f.axes, f.duals)
	for j, row := range hessian {
		// Differences cannot tell a curvature that is this much less from none.
		root := math.Sqrt(max(math.Abs(row[j]), 1e-12))
		scale(f.axes[j], 1/root)
		scale(f.duals[j], root)
		f.logVolume -= lanes.LogOf(root)
	}
}

func logProduct(factors []float64) (sum float64) {
	for _, factor := range factors {
		sum += lanes.LogOf(factor)
	}
	return sum
}
