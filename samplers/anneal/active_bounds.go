package anneal

import "math"

const (
	// noise is a change in the log density that rounding could make.
	noise = 1e-6
	// near is the share of a parameter's range within which a bound is close.
	near = 0.01
)

// activeBound reports whether a bound or a constraint holds a parameter back, or it diverges.
// The gain is the change in the log density on moving it further that way.
func (o *optimum) activeBound(row int) (gain float64, active bool) {
	for _, towards := range []func(int) (float64, bool){o.towardsBound, o.towardsInfinity, o.towardsConstraint} {
		if gain, active = towards(row); active {
			break
		}
	}
	return gain, active
}

// towardsBound finds a parameter that is close to a bound, where the density does not
// fall on going halfway there. The second test clears a value that is merely small.
func (o *optimum) towardsBound(row int) (gain float64, active bool) {
	// A collapsed variance can be so small that rounding alone keeps it from 0.
	const rounding = 1e-12
	x := o.point[row]
	bound, other := o.space.Bounds(row)
	if other-x < x-bound {
		bound, other = other, bound
	}
	span := math.Abs(other - bound)
	if math.IsInf(span, 0) {
		span = max(1, math.Abs(bound))
	}
	if math.IsInf(bound, 0) || math.Abs(x-bound) > near*span {
		return 0, false
	}
	gain = o.gain(row, (x+bound)/2)
	return gain, gain > -noise || math.Abs(x-bound) < rounding*span
}

// towardsInfinity finds one that is far out where it has no bound.
func (o *optimum) towardsInfinity(row int) (gain float64, active bool) {
	const far = 1e4
	if math.Abs(o.point[row]) < far {
		return 0, false
	}
	gain = o.gain(row, 2*o.point[row])
	return gain, gain > -noise
}

// towardsConstraint finds one that is close to where the density drops to 0 without having
// fallen, as it does at a condition such as a + b < 1, or at the end of a uniform prior.
func (o *optimum) towardsConstraint(row int) (gain float64, active bool) {
	// The first step is this share of the parameter. Long steps find the drop, and short ones go up to it.
	const first, long, short = 1e-9, 16, 2
	size := max(math.Abs(o.point[row]), first)
	for _, step := range []float64{first * size, -first * size} {
		if step, _, drops := o.expand(row, step, long); drops {
			if _, gain, drops := o.expand(row, step, short); drops {
				return gain, true
			}
		}
	}
	return 0, false
}

// expand multiplies a step in one parameter by factor for as long as the density does not
// fall. It returns the last such step, its gain, and whether the next one has the density 0.
func (o *optimum) expand(row int, step, factor float64) (last, gain float64, drops bool) {
	x := o.point[row]
	for ; math.Abs(step) < near*max(1, math.Abs(x)); step *= factor {
		next := o.gain(row, math.FMA(step, factor, x))
		if !(next > -noise) {
			return step, gain, math.IsInf(next, -1)
		}
		gain = next
	}
	return step, gain, false
}

// gain is the change in the log density if one parameter were x, or NaN if it cannot be.
func (o *optimum) gain(row int, x float64) float64 {
	shifted := o.space.Shift(o.point, row, x)
	if o.space.Check(shifted) != nil {
		return math.NaN()
	}
	return o.logDensityAt(o.coordinatesOf(shifted)) - o.LogDensity
}
