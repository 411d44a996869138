package description

import "math"

// EulerStep adds step·scales∘rate to x. Where step is 0, x stays as it is, whatever the rate.
func EulerStep(x, rate, scales []Lane, step Lane) {
	need(rate, len(x))
	need(scales, len(x))
	for i, v := range x {
		x[i] = pick(step == 0, v, math.FMA(step*scales[i], rate[i], v))
	}
}

// StretchRank is the number of directions that [Stretch] takes.
const StretchRank = 4

// Stretch sets dst = x + Σ factors_j·(v_j·x)·v_j. Entry i of the direction v_j is row i·StretchRank + j of directions.
func Stretch(dst, x, directions, factors []Lane) {
	need(dst, len(x))
	need(directions, StretchRank*len(x))
	need(factors, StretchRank)
	var a, b, c, d float64
	for i, e := range x {
		v := directions[i*StretchRank:]
		a, b, c, d = math.FMA(v[0], e, a), math.FMA(v[1], e, b), math.FMA(v[2], e, c), math.FMA(v[3], e, d)
	}
	a, b, c, d = a*factors[0], b*factors[1], c*factors[2], d*factors[3]
	for i, e := range x {
		v := directions[i*StretchRank:]
		dst[i] = math.FMA(v[3], d, math.FMA(v[2], c, math.FMA(v[1], b, math.FMA(v[0], a, e))))
	}
}

// Energy sets dst = momentum·velocity/2 - logDensity, or +Inf where that is NaN.
func Energy(dst *Lane, momentum, velocity []Lane, logDensity Lane) {
	need(velocity, len(momentum))
	*dst = lesser(math.FMA(0.5, dot(momentum, velocity), -logDensity), math.Inf(1))
}

// StopAtUTurn sets going to 0 unless both velocities have a positive product with the sum of the two momenta.
func StopAtUTurn(going *Lane, first, last, momentum, more []Lane) {
	need(last, len(first))
	need(momentum, len(first))
	need(more, len(first))
	var alongFirst, alongLast float64
	for i := range first {
		sum := momentum[i] + more[i]
		alongFirst, alongLast = math.FMA(first[i], sum, alongFirst), math.FMA(last[i], sum, alongLast)
	}
	*going = pick(alongFirst > 0 && alongLast > 0, *going, 0)
}
