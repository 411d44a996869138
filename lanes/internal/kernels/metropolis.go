package kernels

import "math"

// Odds sets dst = π(y)/π(x) from the two log densities.
func Odds(dst *Lane, atY, atX Lane) { *dst = exp(atY - atX) }

// Accept moves x to y, and atX to atY, where the uniform u is below odds. Odds of
// NaN reject. It reports whether the lane moved, and the squared length of its jump.
func Accept(x []Lane, atX, accepted, jump *Lane, y []Lane, atY, odds, u Lane) {
	need(y, len(x))
	moves, length := u < odds, 0.0
	for i, from := range x {
		to := pick(moves, y[i], from)
		length = math.FMA(to-from, to-from, length)
		x[i] = to
	}
	*atX, *accepted, *jump = pick(moves, atY, *atX), indicator(moves), length
}
