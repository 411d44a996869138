package modes

import (
	"math"

	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

const (
	// tolerance is a gain in log density too small to climb on for: that of a seventh of a standard deviation.
	tolerance = 0.01
	// patience is how many full Newton steps may pass without finding more mass.
	patience = 6
	// A climb that gains d in log density but no mass in spikeSteps steps of any kind is on its way
	// up a spike, such as the neck of a hierarchical model. Other starts can use the budget better.
	spikeSteps = 5
	// mostFullSteps is the most full Newton steps in a climb.
	mostFullSteps = 60
	// CoarseSpacing is the first spacing of the finite differences, in axes. It shows the curvature
	// on the scale of the mass, even where the mode is flat or sharp. When that gains no
	// more, fineSpacing shows the gradient along a narrow, curved ridge.
	CoarseSpacing, fineSpacing = 0.5, 0.1
	// A climb that never converges, and ends with a degenerate factor, has found a singularity,
	// such as a mixture's component that shrinks onto one observation. Its log mass is
	// lowered by singularPenalty, which puts it behind every true mode.
	singularPenalty = 1e5
	// Farthest is the size beyond which a coordinate is taken to be running off.
	Farthest = 1e60
)

// Climb goes uphill from p by Newton's method, and overwrites factor as it fits that to the
// curvature. It returns the heaviest mode on its way, which is not the last if the density has a spike.
func (s *Search) Climb(p Point, factor Cholesky) Mode {
	step, spacing := newtonStep{end: p, gain: math.Inf(1)}, CoarseSpacing
	jitter := jitterSchedule{on: true, reached: math.Inf(-1)}
	history := climbHistory{best: Mode{p, linalg.Clone(factor), math.Inf(-1)}}
	for !history.stalled() && s.Remaining() > 0 {
		if jitter.on {
			step.end = s.jitter(step.end, factor)
		}
		step = s.stepAfter(step, factor, spacing)
		mode := s.withMass(step.end, factor)
		history.add(step, mode)
		jitter.update(step)
		if history.onSpike(step.end) {
			break
		}
		if step.stationary() && step.steady && spacing == fineSpacing || s.alreadyFound(mode) {
			return history.best
		}
		if step.stationary() {
			spacing = fineSpacing
		}
	}
	if history.best.Factor.degenerate(history.best.X) {
		history.best.LogMass -= singularPenalty
	}
	return history.best
}

// A newtonStep is the outcome of one step of a climb. A full step
// uses the whole Hessian, and a diagonal one leaves out its cross terms.
type newtonStep struct {
	end Point
	// gain is the rise in log density.
	gain float64
	// diagonalSteps counts the diagonal steps in a row that end with this one.
	diagonalSteps int
	// steady is set if the Cholesky factor hardly changed.
	steady bool
}

func (n newtonStep) full() bool { return n.diagonalSteps == 0 }

// stationary reports whether even the whole Hessian gained next to nothing.
func (n newtonStep) stationary() bool { return n.full() && n.gain < tolerance }

// stepAfter makes the Newton step (20) that follows last, and updates the factor.
func (s *Search) stepAfter(last newtonStep, factor Cholesky, spacing float64) newtonStep {
	p, diagonalSteps := last.end, last.diagonalSteps+1
	spacing = SafeSpacing(spacing, p.LogDensity)
	gradient, curvatures, steady := s.ScaleAxes(p, factor, spacing)
	// The cross terms cost d/2 times what the diagonal does, so they wait until
	// diagonal steps have cost as much, or have stopped gaining.
	if last.diagonalSteps >= len(p.X)/4 || last.gain < 1 {
		f := dampedFactor(s.Hessian(p, factor, spacing, curvatures))
		factor.Divide(f)
		gradient, steady, diagonalSteps = f.solveTransposed(gradient), steady && f.nearIdentity(), 0
	}
	end := s.LineSearch(p, factor.Times(gradient))
	return newtonStep{end, end.LogDensity - p.LogDensity, diagonalSteps, steady}
}

// A climbHistory keeps the heaviest mode of a climb, and counts the steps since the mass last grew.
type climbHistory struct {
	best                                              Mode
	fullSteps, stepsSinceGrowth, fullStepsSinceGrowth int
}

func (h *climbHistory) add(step newtonStep, mode Mode) {
	h.stepsSinceGrowth++
	if step.full() {
		h.fullSteps++
		h.fullStepsSinceGrowth++
	}
	if mode.LogMass > h.best.LogMass+tolerance {
		h.stepsSinceGrowth, h.fullStepsSinceGrowth = 0, 0
	}
	if mode.LogMass > h.best.LogMass || math.IsInf(h.best.LogMass, -1) {
		h.best = mode
	}
}

func (h *climbHistory) stalled() bool {
	return h.fullSteps >= mostFullSteps || h.fullStepsSinceGrowth >= patience
}

// onSpike reports whether the climb has come to p by gaining density but no mass.
func (h *climbHistory) onSpike(p Point) bool {
	return h.stepsSinceGrowth >= spikeSteps && p.LogDensity > h.best.LogDensity+float64(len(p.X))
}

// A jitterSchedule keeps the jitter on until a full step ends no more
// than 1 above the log density that the full step before it reached.
type jitterSchedule struct {
	on      bool
	reached float64
}

func (j *jitterSchedule) update(step newtonStep) {
	if j.on && step.full() {
		j.on, j.reached = step.end.LogDensity > j.reached+1, step.end.LogDensity
	}
}

// jitter moves p by a draw from the factor's normal. That keeps a climb among typical
// points: a hierarchical model's scale falls to 0 only if its effects sit at their mean.
// A draw should lower the log density by d/2. It is refused if it does so by 2d and, far from the mass, by 1%.
func (s *Search) jitter(p Point, factor Cholesky) Point {
	x := s.Near(Mode{Point: p, Factor: factor}, 1)
	if logDensity := s.At(x); logDensity > p.LogDensity-float64(2*len(x)) || logDensity > 1.01*p.LogDensity {
		return Point{x, logDensity}
	}
	return p
}

// LineSearch doubles the step while that gains, or else quarters it until it does.
func (s *Search) LineSearch(from Point, direction []float64) Point {
	const shortest, longest = 1e-5, 1e3
	best, length := from.LogDensity, 0.0
	try := func(t float64) bool {
		logDensity := s.Along(from.X, t, direction)
		if logDensity <= best {
			return false
		}
		best, length = logDensity, t
		return true
	}
	for t := 1.0; t < longest && try(t); {
		t *= 2
	}
	for t := 0.25; t > shortest && length == 0; t /= 4 {
		try(t)
	}
	if length == 0 {
		return from
	}
	return Point{linalg.Step(from.X, length, direction), best}
}
