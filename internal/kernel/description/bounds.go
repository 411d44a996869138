package description

import "math"

// These kernels map unconstrained coordinates u to constrained parameters x and back. A bound that
// is absent is infinite. With ordered 1, each entry is the lower bound of the next.

// Constrain sets x from u, by an exponential at one bound and a logistic between two,
// and adds the log of the map's Jacobian to logJacobian.
func Constrain(x []Lane, logJacobian *Lane, u []Lane, lower, upper float64, ordered int) {
	need(u, len(x))
	sum := *logJacobian
	for i, v := range u {
		hasLower, hasUpper := lower > math.Inf(-1), upper < math.Inf(1)
		value, logSlope := v, 0.0
		if hasLower != hasUpper {
			gap := exp(v)
			value, logSlope = pick(hasLower, lower+gap, upper-gap), v
		}
		if hasLower && hasUpper {
			// Measuring from the nearer bound keeps small gaps exact.
			odds := exp(-math.Abs(v))
			gap := (upper - lower) * (odds / (1 + odds))
			value, logSlope = pick(v > 0, upper-gap, lower+gap), log((upper-lower)/((1+odds)*(1+odds)))-math.Abs(v)
		}
		x[i] = value
		sum += logSlope
		if ordered > 0 {
			lower = value
		}
	}
	*logJacobian = sum
}

// Unconstrain is the inverse of [Constrain].
func Unconstrain(u, x []Lane, lower, upper float64, ordered int) {
	need(u, len(x))
	for i, v := range x {
		hasLower, hasUpper := lower > math.Inf(-1), upper < math.Inf(1)
		u[i] = pick(hasLower || hasUpper, log(pick(hasLower, v-lower, upper-v)/pick(hasLower && hasUpper, upper-v, 1)), v)
		if ordered > 0 {
			lower = v
		}
	}
}

// ConstrainSimplex sets x to the simplex with ln(x_k / x_last) = u_k, and adds the log
// of the map's Jacobian, Σ ln x_k, to logJacobian.
func ConstrainSimplex(x []Lane, logJacobian *Lane, u []Lane) {
	need(x, len(u)+1)
	top := 0.0
	for _, v := range u {
		top = greater(v, top)
	}
	x[len(u)] = exp(-top)
	total, logs := x[len(u)], -top
	for k, v := range u {
		x[k] = exp(v - top)
		total += x[k]
		logs += v - top
	}
	for k := range x {
		x[k] /= total
	}
	*logJacobian += math.FMA(-float64(len(x)), log(total), logs)
}

// UnconstrainSimplex is the inverse of [ConstrainSimplex].
func UnconstrainSimplex(u, x []Lane) {
	need(x, len(u)+1)
	for k := range u {
		u[k] = log(x[k] / x[len(u)])
	}
}

// CompleteSimplex sets the last row of x to 1 less the others.
func CompleteSimplex(x []Lane) {
	rest := 1.0
	for _, v := range x[:len(x)-1] {
		rest -= v
	}
	x[len(x)-1] = rest
}

// CheckBounds sets logJacobian to -Inf unless every row of x is strictly within the bounds.
func CheckBounds(logJacobian *Lane, x []Lane, lower, upper float64, ordered int) {
	inside := true
	for _, v := range x {
		inside = inside && v > lower && v < upper
		if ordered > 0 {
			lower = v
		}
	}
	*logJacobian = pick(inside, *logJacobian, math.Inf(-1))
}

// MaskOutOfBounds makes x NaN where logJacobian is -Inf.
func MaskOutOfBounds(x []Lane, logJacobian Lane) {
	outside := logJacobian == math.Inf(-1)
	if some(outside) {
		for i, v := range x {
			x[i] = pick(outside, math.NaN(), v)
		}
	}
}

// AddJacobian adds logJacobian to logDensity. Where it is -Inf, so is the sum.
func AddJacobian(logDensity *Lane, logJacobian Lane) {
	*logDensity = pick(logJacobian == math.Inf(-1), logJacobian, *logDensity+logJacobian)
}
