package modes

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

// nearTop is the rise in log density that is left when a frugal climb ends: that of half a standard deviation.
const nearTop = 0.125

// Frugally climbs once from start, by the BFGS method, for about d evaluations a step where Newton's
// takes d². It measures the curvature at the top if it can afford to, and reports whether it got there.
// In place of LogDensity, it asks about several points at once, which a slow target can evaluate side by side.
func (s *Search) Frugally(start Point, logDensities func(points ...[]float64) []float64) (mode Mode, arrived bool) {
	d := len(start.X)
	s.LogDensity = func(x []float64) float64 { return logDensities(x)[0] }
	c := frugalClimb{s, logDensities}
	s.trial, s.region = make([]float64, d), newTrustRegion([]Point{start})
	mode = Mode{Point: start, Factor: linalg.Identity(d)}
	defer func() { mode.LogMass = mode.LogDensity + mode.Factor.LogDet() }()
	gradient, _, _ := s.ScaleAxes(start, mode.Factor, CoarseSpacing)
	for c.ascend(&mode, gradient) {
		if hessianCost := d * (d + 1); s.Remaining() < 2*hessianCost {
			return mode, true
		}
		step := s.stepAfter(newtonStep{end: mode.Point}, mode.Factor, CoarseSpacing)
		if mode.Point = step.end; step.gain < 1 {
			return mode, true
		}
		gradient = c.forwardGradient(mode)
	}
	return mode, false
}

// OnSpike reports whether a frugal climb has ended where the density narrows without end, as in the neck of a hierarchical model.
func (m Mode) OnSpike() bool { return m.Factor.degenerate(m.X) }

type frugalClimb struct {
	*Search
	logDensities func(points ...[]float64) []float64
}

// ascend makes BFGS steps from a mode with this gradient along its axes, and reports whether they ended within the budget.
func (s frugalClimb) ascend(mode *Mode, gradient []float64) bool {
	for s.Remaining() > len(gradient) && !mode.OnSpike() {
		slope := lanes.Dot(gradient, gradient)
		if slope/2 < nearTop {
			return true
		}
		length := s.stepLength(mode, mode.Factor.Times(gradient), slope)
		if length == 0 || s.Remaining() < len(gradient) {
			return s.Remaining() >= len(gradient)
		}
		step, next := linalg.Step(make([]float64, len(gradient)), length, gradient), s.forwardGradient(*mode)
		f := dampedFactor(secantHessian(step, linalg.Difference(gradient, next)))
		mode.Factor.Divide(f)
		gradient = f.solveTransposed(next)
	}
	return false
}

// forwardGradient takes one difference along each axis. The curvature there is about 1, which tells their bias.
func (s frugalClimb) forwardGradient(mode Mode) []float64 {
	const spacing = 0.03
	h, gradient := SafeSpacing(spacing, mode.LogDensity), make([]float64, len(mode.X))
	if s.Remaining() < len(gradient) {
		return gradient
	}
	var points [][]float64
	for _, axis := range mode.Factor {
		points = append(points, linalg.Step(mode.X, h, axis))
	}
	s.spent += len(points)
	for j, logDensity := range s.logDensities(points...) {
		if rise := logDensity - mode.LogDensity; math.Abs(rise) < math.Inf(1) {
			gradient[j] = rise/h + float64(h/2)
		}
	}
	return gradient
}

// stepLength moves the mode along a direction of this slope, and returns by which multiple of it.
// It goes on beyond a full step only if that gains clearly more than the half of its slope that was foreseen.
func (s *Search) stepLength(mode *Mode, direction []float64, slope float64) (length float64) {
	const shortest, longest, growth = 1e-3, 1e3, 3
	best := mode.LogDensity
	for t := 1.0; shortest < t && t < longest; {
		logDensity := s.Along(mode.X, t, direction)
		if logDensity > best {
			if best, length = logDensity, t; t < 1 || best-mode.LogDensity < 0.75*t*slope {
				break
			}
			t *= growth
		} else if t /= 4; length > 0 {
			break
		}
	}
	mode.Point = Point{linalg.Step(mode.X, length, direction), best}
	return length
}

// secantHessian updates the identity for a step over which the gradient fell by so much. Where the density
// curves less than a fifth as much as was thought, it is taken to curve by that, as Powell (1978) proposed.
func secantHessian(step, fall []float64) linalg.Matrix {
	const leastCurvature = 0.2
	squared, along := lanes.Dot(step, step), lanes.Dot(step, fall)
	if least := float64(leastCurvature * squared); along < least {
		fall = linalg.Step(step, (squared-least)/(squared-along), linalg.Difference(fall, step))
		along = least
	}
	hessian := linalg.Identity(len(step))
	for i, row := range hessian {
		linalg.AddScaled(row, fall[i]/along, fall)
		linalg.AddScaled(row, -step[i]/squared, step)
	}
	return hessian
}
