package modes

import (
	"math"
	"slices"
)

const (
	// settled is a gain in log density too small to climb on for: that of a seventh of a standard deviation.
	settled = 0.01
	// patience is how many of Newton's steps may pass without finding more mass.
	patience = 6
	// A climb that gains d in height but no mass in spikeSteps steps of any kind is on its way
	// up a spike, such as the neck of a hierarchical model. Other starts can use the budget better.
	spikeSteps = 5
	// longest is the most of Newton's steps in a climb.
	longest = 60
	// An axis is stretched or shrunk by at most stretch at a time, and at most
	// stretches times, which spans ten orders of magnitude either way.
	stretch, stretches = 16, 9
	// Differences first reach wideReach axes, to see the curvature on the scale of the mass
	// even where the mode is flat or sharp. When that gains no more they reach fineReach,
	// to see the slope along a narrow, curved ridge.
	wideReach, fineReach = 0.5, 0.1
	// A climb that never settles, and ends in a pinched frame, has found a singularity,
	// such as a mixture's component that shrinks onto one observation. Its log mass is
	// lowered by singular, which puts it behind every true mode.
	singular = 1e5
	// Farthest is the size beyond which a coordinate is taken to be running off.
	Farthest = 1e60
)

// climb goes uphill by Newton's method, with derivatives by central differences along
// the axes of a frame that it keeps fitted to the curvature. It returns the heaviest
// mode on its way, which is not the last if the density has a spike.
func (s *Search) climb(p Point, frame Frame) Mode {
	d := len(p.X)
	best := Mode{p, frame.clone(), math.Inf(-1)}
	// The cross terms cost d/2 times what the axes do, so they wait until steps
	// without them have cost as much, or have stopped gaining.
	waited, gain, reach := 0, math.Inf(1), wideReach
	// Steps start from shaken points for as long as Newton's reach a higher level than the last.
	shaken, level := true, math.Inf(-1)
	for newton, idle, fruitless := 0, 0, 0; newton < longest && idle < patience && s.spent < s.Budget; {
		if shaken {
			p = s.shake(p, frame)
		}
		step := differenceStep(reach, p.LogDensity)
		slope, curvature, steady := s.fitAxes(p, frame, step)
		full := waited >= d/4 || gain < 1
		if waited++; full {
			factor := dampedFactor(s.correlations(p, frame, step, curvature))
			steady = steady && factor.nearUnit()
			frame.divide(factor)
			slope = factor.solveTransposed(slope)
			waited, newton, idle = 0, newton+1, idle+1
		}
		next := s.lineSearch(p, frame.times(slope))
		gain, p = next.LogDensity-p.LogDensity, next
		mode := s.weigh(p, frame)
		if fruitless++; mode.LogMass > best.LogMass+settled {
			idle, fruitless = 0, 0
		}
		if mode.LogMass > best.LogMass || math.IsInf(best.LogMass, -1) {
			best = mode
		}
		if fruitless >= spikeSteps && p.LogDensity > best.LogDensity+float64(d) {
			break
		}
		if shaken && full {
			shaken, level = p.LogDensity > level+1, p.LogDensity
		}
		if full && steady && gain < settled && reach == fineReach || s.covered(mode) {
			return best
		}
		if full && gain < settled {
			reach = fineReach
		}
	}
	if best.Frame.pinched(best.X) {
		best.LogMass -= singular
	}
	return best
}

// shake moves p by a draw from the frame's normal. That keeps a climb among typical
// points: a hierarchical model's scale falls to 0 only if its effects sit at their mean.
// A draw should fall by d/2. It is refused if it falls by 2d and, far from the mass, by 1%.
func (s *Search) shake(p Point, frame Frame) Point {
	x := s.Near(Mode{Point: p, Frame: frame}, 1)
	if logDensity := s.at(x); logDensity > p.LogDensity-float64(2*len(x)) || logDensity > 1.01*p.LogDensity {
		return Point{x, logDensity}
	}
	return p
}

// differenceStep is the step of the differences, in axes. Far from the mass it
// exceeds reach, to keep rounding below 10⁻⁷ of the curvature.
func differenceStep(reach, logDensity float64) float64 {
	return max(reach, 3e-5*math.Sqrt(math.Abs(logDensity)))
}

// fitAxes scales each axis so that the log density curves by about 1 along it. It
// returns the slopes and the curvatures, and whether the axes were about right already.
func (s *Search) fitAxes(p Point, frame Frame, step float64) (slope, curvature []float64, steady bool) {
	slope, curvature, steady = make([]float64, len(frame)), make([]float64, len(frame)), true
	for j, axis := range frame {
		limit, last := float64(stretch), 1.0
		for try := 0; s.spent < s.Budget; try++ {
			up, down := s.along(p.X, step, axis), s.along(p.X, -step, axis)
			bend := ((p.LogDensity - up) + (p.LogDensity - down)) / (step * step)
			factor := 1 / math.Sqrt(math.Abs(bend))
			if factor > 0.5 && factor < 2 || try == stretches || factor > 1 && slices.Max(axis) > Farthest {
				if factor > 0 {
					slope[j], curvature[j] = (up-down)/(2*step), bend
				}
				break
			}
			// An overshoot narrows the limit, so that the axis cannot swing for ever.
			if (factor-1)*(last-1) < 0 {
				limit = math.Sqrt(limit)
			}
			last, steady = min(max(factor, 1/limit), limit), false
			scale(axis, last)
		}
	}
	return slope, curvature, steady
}

// correlations returns the negated Hessian in the frame, made fit for Newton's step:
// its diagonal is positive, and no cross term exceeds what the diagonal allows.
func (s *Search) correlations(p Point, frame Frame, step float64, curvature []float64) Frame {
	hessian := unitFrame(len(frame))
	for j := range frame {
		hessian[j][j] = tame(curvature[j])
		for k := range j {
			diagonal := slices.Clone(frame[j])
			addTo(diagonal, 1, frame[k])
			if bend := s.bend(p, step, diagonal); !math.IsInf(bend, 0) {
				most := math.Sqrt(hessian[j][j] * hessian[k][k])
				hessian[j][k] = min(max((bend-curvature[j]-curvature[k])/2, -most), most)
				hessian[k][j] = hessian[j][k]
			}
		}
	}
	return hessian
}

// tame returns a curvature that is positive, and within the range that fitAxes leaves.
func tame(curvature float64) float64 { return min(max(math.Abs(curvature), 0.25), 4) }

// bend is minus the second derivative of the log density along a direction.
func (s *Search) bend(p Point, step float64, direction []float64) float64 {
	return ((p.LogDensity - s.along(p.X, step, direction)) + (p.LogDensity - s.along(p.X, -step, direction))) / (step * step)
}

// lineSearch doubles the step while that gains, or else quarters it until it does.
func (s *Search) lineSearch(from Point, direction []float64) Point {
	const shortest, farthest = 1e-5, 1e3
	best, length := from.LogDensity, 0.0
	try := func(t float64) bool {
		logDensity := s.along(from.X, t, direction)
		if logDensity <= best {
			return false
		}
		best, length = logDensity, t
		return true
	}
	for t := 1.0; t < farthest && try(t); {
		t *= 2
	}
	for t := 0.25; t > shortest && length == 0; t /= 4 {
		try(t)
	}
	if length == 0 {
		return from
	}
	x := slices.Clone(from.X)
	addTo(x, length, direction)
	return Point{x, best}
}
