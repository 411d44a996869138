package kernels

import "math"

// Odds sets dst = π(y)/π(x) from the two log densities.
func Odds(dst *Lane, atY, atX Lane) { *dst = exp(atY - atX) }

// Accept moves x to y, and atX to atY, where the uniform u is below odds. Odds of
// NaN reject. It reports whether the lane moved, and the squared length of its jump.
func Accept(x []Lane, atX, accepted, jump *Lane, y []Lane, atY, odds, u Lane) {
	oftenSmall(len(x))
	need(y, len(x))
	moves := u < odds
	*atX, *accepted, *jump = pick(moves, atY, *atX), indicator(moves), move(x, y, moves)
}

// Follow moves x to y, and sets jump to the squared length of that move.
func Follow(x []Lane, jump *Lane, y []Lane) {
	need(y, len(x))
	*jump = move(x, y, true)
}

// move replaces x by y if it is to move, and returns the squared length of its jump.
func move(x, y []float64, moves bool) float64 {
	length := 0.0
	for i, from := range x {
		to := pick(moves, y[i], from)
		length = math.FMA(to-from, to-from, length)
		x[i] = to
	}
	return length
}
