package modes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

// A Peak is a point at or near a maximum of a function whose values are in
// about the units of a log density.
type Peak struct {
	Point
	Height func(x []float64) float64
	// Longest limits the scale of each coordinate, where the function is flat.
	Longest []float64
}

// peakStep is the step of central differences, in standard deviations.
const peakStep = 0.01

// at returns the height at X + E·z, or -Inf where it is not finite.
func (p *Peak) at(factor Cholesky, z []float64) float64 {
	x := factor.Times(z)
	linalg.AddScaled(x, 1, p.X)
	if height := p.Height(x); height < math.Inf(1) {
		return height
	}
	return math.Inf(-1)
}

// curvature is minus the second derivative along the sum of some axes.
func (p *Peak) curvature(factor Cholesky, axes ...int) float64 {
	z := make([]float64, len(factor))
	for _, j := range axes {
		z[j] = peakStep
	}
	up := p.at(factor, z)
	linalg.Scale(z, -1)
	return ((p.LogDensity - up) + (p.LogDensity - p.at(factor, z))) / (peakStep * peakStep)
}

// axes returns a diagonal Cholesky factor along whose axes the curvature is about 1.
func (p *Peak) axes() Cholesky {
	factor := linalg.Identity(len(p.X))
	for j, axis := range factor {
		for range mostRescalings {
			rescale := min(max(1/math.Sqrt(math.Abs(p.curvature(factor, j))), 1.0/mostRescale), mostRescale, p.Longest[j]/axis[j])
			if axis[j] *= rescale; rescale > 0.5 && rescale < 2 {
				break
			}
		}
	}
	return factor
}

// Laplace returns the Cholesky factor of the inverse of minus the Hessian, and the log of its
// determinant, det(-Hessian)^(-1/2). It is nil unless the peak falls off in every direction.
func (p *Peak) Laplace() (factor Cholesky, logDet float64) {
	// A pivot below flattest is within the error of the differences.
	const flattest = 2e-5
	factor, hessian := p.axes(), linalg.Identity(len(p.X))
	for j := range factor {
		if hessian[j][j] = p.curvature(factor, j); !(hessian[j][j] < math.Inf(1)) {
			return nil, math.NaN()
		}
		for k := range j {
			hessian[j][k] = (p.curvature(factor, j, k) - hessian[j][j] - hessian[k][k]) / 2
			hessian[k][j] = hessian[j][k]
		}
	}
	root := factorise(hessian, 0)
	if root == nil {
		return nil, math.NaN()
	}
	for j, axis := range root {
		if !(axis[j]*axis[j] > flattest) {
			return nil, math.NaN()
		}
	}
	factor.divide(root)
	return factor, factor.LogDet()
}

// Polish climbs to the top by gonum's BFGS, whose last digits differ between processors.
// Each round has a soft wall around its start. Without one, BFGS leaps so far along
// a logit that the slope back is lost in rounding.
func (p *Peak) Polish() {
	const rounds, reach, leastGain = 16, 3, 1e-7
	for range rounds {
		walled := *p
		walled.Height = func(x []float64) float64 {
			height := p.Height(x)
			for j, longest := range p.Longest {
				beyond := max(math.Abs(x[j]-p.X[j])-float64(reach*longest), 0)
				height -= float64(beyond * beyond)
			}
			return height
		}
		walled.ascend(p.axes())
		before := p.LogDensity
		if p.Point = (Point{walled.X, p.Height(walled.X)}); p.LogDensity < before+leastGain {
			return
		}
	}
}

// ascend drives gonum's line searches itself. Under optimize.Minimize the function
// would be called from other goroutines, and could not wait for the other lanes.
func (p *Peak) ascend(factor Cholesky) {
	const mostSteps, leastGain = 200, 1e-9
	d := len(factor)
	search := optimize.LinesearchMethod{NextDirectioner: &optimize.BFGS{}, Linesearcher: &optimize.Bisection{}}
	here := &optimize.Location{X: make([]float64, d), F: -p.LogDensity, Gradient: make([]float64, d)}
	best, lowest := make([]float64, d), here.F
	if !p.gradient(here, factor) {
		return
	}
	op, err := search.Init(here)
	for steps, before := 0, here.F; err == nil && steps < mostSteps; op, err = search.Iterate(here) {
		if op&optimize.FuncEvaluation != 0 {
			if here.F = -p.at(factor, here.X); here.F < lowest {
				best, lowest = slices.Clone(here.X), here.F
			}
		}
		if op&optimize.GradEvaluation != 0 && !p.gradient(here, factor) {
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
	linalg.AddScaled(x, 1, p.X)
	p.Point = Point{x, -lowest}
}

// gradient sets the gradient of minus the height, and reports whether it is finite and not 0.
func (p *Peak) gradient(here *optimize.Location, factor Cholesky) bool {
	const step = 1e-4
	z := slices.Clone(here.X)
	for j, centre := range here.X {
		z[j] = centre + step
		up := p.at(factor, z)
		z[j] = centre - step
		here.Gradient[j] = (p.at(factor, z) - up) / (2 * step)
		z[j] = centre
	}
	squared := lanes.Dot(here.Gradient, here.Gradient)
	return squared > 0 && squared < math.Inf(1)
}
