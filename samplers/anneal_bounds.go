package samplers

import "math"

const (
	// noise is a change in the log density that rounding could make.
	noise = 1e-6
	// near is the share of a parameter's range within which a bound is close.
	near = 0.01
)

// presses reports whether a parameter ends where it does for want of room, and the
// change in the log density on moving it further that way.
func (t *summit) presses(row int) (gain float64, pressed bool) {
	for _, towards := range []func(int) (float64, bool){t.towardsBound, t.towardsInfinity, t.towardsCliff} {
		if gain, pressed = towards(row); pressed {
			break
		}
	}
	return gain, pressed
}

// towardsBound finds a parameter that is close to a bound, where the density does not
// fall on going halfway there. The second test clears a value that is merely small.
func (t *summit) towardsBound(row int) (gain float64, pressed bool) {
	// A collapsed variance can be so small that rounding alone keeps it from 0.
	const rounding = 1e-12
	x := t.point[row]
	bound, other := t.space.Bounds(row)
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
	gain = t.gain(row, (x+bound)/2)
	return gain, gain > -noise || math.Abs(x-bound) < rounding*span
}

// towardsInfinity finds one that is far out where it has no bound.
func (t *summit) towardsInfinity(row int) (gain float64, pressed bool) {
	const far = 1e4
	if math.Abs(t.point[row]) < far {
		return 0, false
	}
	gain = t.gain(row, 2*t.point[row])
	return gain, gain > -noise
}

// towardsCliff finds one that is close to where the density drops to 0 without having
// fallen, as it does at a condition such as a + b < 1, or at the end of a uniform prior.
func (t *summit) towardsCliff(row int) (gain float64, pressed bool) {
	// The first step is this share of the parameter. Long strides find the drop, and short ones go up to it.
	const first, long, short = 1e-9, 16, 2
	size := max(math.Abs(t.point[row]), first)
	for _, step := range []float64{first * size, -first * size} {
		if step, _, drops := t.stride(row, step, long); drops {
			if _, gain, drops := t.stride(row, step, short); drops {
				return gain, true
			}
		}
	}
	return 0, false
}

// stride multiplies a step in one parameter by factor for as long as the density does not
// fall. It returns the last such step, its gain, and whether the next one has the density 0.
func (t *summit) stride(row int, step, factor float64) (last, gain float64, drops bool) {
	x := t.point[row]
	for ; math.Abs(step) < near*max(1, math.Abs(x)); step *= factor {
		next := t.gain(row, math.FMA(step, factor, x))
		if !(next > -noise) {
			return step, gain, math.IsInf(next, -1)
		}
		gain = next
	}
	return step, gain, false
}

// gain is the change in the log density if one parameter were x, or NaN if it cannot be.
func (t *summit) gain(row int, x float64) float64 {
	shifted := t.space.Shift(t.point, row, x)
	if t.space.Check(shifted) != nil {
		return math.NaN()
	}
	return t.Height(t.coordinatesOf(shifted)) - t.LogDensity
}
