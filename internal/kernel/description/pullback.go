package description

import "math"

// PullBack sets dst to the gradient by u of f(x) plus the log Jacobian of [Constrain], given that of f by x.
func PullBack(dst, gradient, x, u []Lane, lower, upper float64, ordered int) {
	need(dst, len(u))
	need(gradient, len(u))
	need(x, len(u))
	// An ordered entry also moves those above it, so the last goes first and hands down its part.
	handedDown := 0.0
	for done := range u {
		i := len(u) - 1 - done
		below := lower
		if i*ordered > 0 {
			below = x[i-1]
		}
		hasLower, hasUpper := below > math.Inf(-1), upper < math.Inf(1)
		v, byX := u[i], gradient[i]+handedDown
		byU, byBelow := byX, byX
		if hasLower != hasUpper {
			byU = math.FMA(pick(hasLower, byX, -byX), exp(v), 1)
		}
		if hasLower && hasUpper {
			odds := exp(-math.Abs(v))
			far := 1 / (1 + odds)
			near := odds * far
			byU = math.FMA(byX*(upper-below), near*far, pick(v > 0, near-far, far-near))
			byBelow = math.FMA(byX, pick(v > 0, near, far), -1/(upper-below))
		}
		dst[i] = byU
		if ordered > 0 {
			handedDown = byBelow
		}
	}
}

// PullBackSimplex is [PullBack] for [ConstrainSimplex].
func PullBackSimplex(dst, gradient, x []Lane) {
	need(x, len(dst)+1)
	need(gradient, len(x))
	mean := dot(gradient, x) + float64(len(x))
	for k := range dst {
		dst[k] = math.FMA(x[k], gradient[k]-mean, 1)
	}
}
