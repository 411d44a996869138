package anneal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// An optimum is one lane's estimate: a point at or near a maximum of the exact log density.
type optimum struct {
	// Point holds the unconstrained coordinates, and point the parameters as written.
	modes.Point
	point []float64
	space *forward.Space
	// logDensityAt takes coordinates. Like LogDensity, it counts in multiples of unit.
	logDensityAt func(u []float64) float64
	unit         float64
	// maxScale limits the scale of each coordinate, where the density is flat.
	maxScale []float64
}

func newOptimum(space *forward.Space, point []float64, unit float64, logDensity func(u []float64) float64) *optimum {
	o := &optimum{space: space, point: point, unit: unit}
	o.logDensityAt = func(u []float64) float64 { return logDensity(u) / unit }
	o.X = o.coordinatesOf(point)
	o.LogDensity = o.logDensityAt(o.X)
	for _, side := range space.Sides() {
		scale := modes.Farthest
		if side.Logarithmic {
			scale = 1
		}
		o.maxScale = append(o.maxScale, scale)
	}
	return o
}

func (o *optimum) coordinatesOf(point []float64) []float64 {
	u := lanes.NewMat(o.space.Dimension(), 1)
	o.space.Unconstrained().Inverse(u, lanes.Repeat(point, 1))
	return u.Flat()
}

func (o *optimum) pointAt(u []float64) (point []float64, logJacobian float64) {
	x, jacobian := lanes.NewMat(len(o.point), 1), lanes.NewVec(1, 0)
	o.space.Unconstrained().Forward(x, jacobian, lanes.Repeat(u, 1))
	return x.Flat(), jacobian[0]
}

// hessianStep is the step of central differences, in standard deviations.
const hessianStep = 0.01

// at returns the log density at X + E·z, or -Inf where it is not finite.
func (o *optimum) at(factor modes.Cholesky, z []float64) float64 {
	x := factor.Times(z)
	linalg.AddScaled(x, 1, o.X)
	if value := o.logDensityAt(x); value < math.Inf(1) {
		return value
	}
	return math.Inf(-1)
}

// curvature is minus the second derivative along the sum of some axes.
func (o *optimum) curvature(factor modes.Cholesky, axes ...int) float64 {
	z := make([]float64, len(factor))
	for _, j := range axes {
		z[j] = hessianStep
	}
	up := o.at(factor, z)
	linalg.Scale(z, -1)
	return ((o.LogDensity - up) + (o.LogDensity - o.at(factor, z))) / (hessianStep * hessianStep)
}

// axes returns a diagonal Cholesky factor along whose axes the curvature is about 1.
func (o *optimum) axes() modes.Cholesky {
	// Nine factors of 16 span ten orders of magnitude either way.
	const mostRescale, mostRescalings = 16, 9
	factor := linalg.Identity(len(o.X))
	for j, axis := range factor {
		for range mostRescalings {
			rescale := min(max(1/math.Sqrt(math.Abs(o.curvature(factor, j))), 1.0/mostRescale), mostRescale, o.maxScale[j]/axis[j])
			if axis[j] *= rescale; rescale > 0.5 && rescale < 2 {
				break
			}
		}
	}
	return factor
}

// laplace returns the Cholesky factor of the inverse of minus the Hessian, and the log of its
// determinant, det(-Hessian)^(-1/2). It is nil unless the density falls off in every direction.
func (o *optimum) laplace() (factor modes.Cholesky, logDet float64) {
	// A pivot below flattest is within the error of the differences.
	const flattest = 2e-5
	factor, hessian := o.axes(), linalg.Identity(len(o.X))
	for j := range factor {
		if hessian[j][j] = o.curvature(factor, j); !(hessian[j][j] < math.Inf(1)) {
			return nil, math.NaN()
		}
		for k := range j {
			hessian[j][k] = (o.curvature(factor, j, k) - hessian[j][j] - hessian[k][k]) / 2
			hessian[k][j] = hessian[j][k]
		}
	}
	root := modes.Factorise(hessian, 0)
	if root == nil {
		return nil, math.NaN()
	}
	for j, axis := range root {
		if !(axis[j]*axis[j] > flattest) {
			return nil, math.NaN()
		}
	}
	factor.Divide(root)
	return factor, factor.LogDet()
}

// polish maximises by gonum's BFGS, whose last digits differ between processors.
// Each round penalises points far from its start. Otherwise, BFGS leaps so far along
// a logit that the slope back is lost in rounding.
func (o *optimum) polish() {
	const rounds, reach, leastGain = 16, 3, 1e-7
	for range rounds {
		penalised := *o
		penalised.logDensityAt = func(x []float64) float64 {
			value := o.logDensityAt(x)
			for j, scale := range o.maxScale {
				beyond := max(math.Abs(x[j]-o.X[j])-float64(reach*scale), 0)
				value -= float64(beyond * beyond)
			}
			return value
		}
		penalised.ascend(o.axes())
		before := o.LogDensity
		if o.Point = (modes.Point{X: penalised.X, LogDensity: o.logDensityAt(penalised.X)}); o.LogDensity < before+leastGain {
			return
		}
	}
}

// ascend drives gonum's line searches itself. Under optimize.Minimize the function
// would be called from other goroutines, and could not wait for the other lanes.
func (o *optimum) ascend(factor modes.Cholesky) {
	const mostSteps, leastGain = 200, 1e-9
	d := len(factor)
	search := optimize.LinesearchMethod{NextDirectioner: &optimize.BFGS{}, Linesearcher: &optimize.Bisection{}}
	here := &optimize.Location{X: make([]float64, d), F: -o.LogDensity, Gradient: make([]float64, d)}
	best, lowest := make([]float64, d), here.F
	if !o.gradient(here, factor) {
		return
	}
	op, err := search.Init(here)
	for steps, before := 0, here.F; err == nil && steps < mostSteps; op, err = search.Iterate(here) {
		if op&optimize.FuncEvaluation != 0 {
			if here.F = -o.at(factor, here.X); here.F < lowest {
				best, lowest = slices.Clone(here.X), here.F
			}
		}
		if op&optimize.GradEvaluation != 0 && !o.gradient(here, factor) {
			break
		}
		if op == optimize.MajorIteration {
			if before-here.F < leastGain {
				break
			}
			steps, before = steps+1, here.F
		}
	}
	x := factor.Times(best)
	linalg.AddScaled(x, 1, o.X)
	o.Point = modes.Point{X: x, LogDensity: -lowest}
}

// gradient sets the gradient of minus the log density, and reports whether it is finite and not 0.
func (o *optimum) gradient(here *optimize.Location, factor modes.Cholesky) bool {
	const step = 1e-4
	z := slices.Clone(here.X)
	for j, centre := range here.X {
		z[j] = centre + step
		up := o.at(factor, z)
		z[j] = centre - step
		here.Gradient[j] = (o.at(factor, z) - up) / (2 * step)
		z[j] = centre
	}
	squared := lanes.Dot(here.Gradient, here.Gradient)
	return squared > 0 && squared < math.Inf(1)
}
