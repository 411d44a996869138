package kernels

import "math"

// These kernels map unbounded coordinates u to parameters x and back. A bound that
// is absent is infinite. With ordered 1, each entry is the lower bound of the next.

// Bind sets x from u, by an exponential at one bound and a logistic between two,
// and adds the log of the map's Jacobian to logJacobian.
func Bind(x []Lane, logJacobian *Lane, u []Lane, lower, upper float64, ordered int) {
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
			value, logSlope = pick(v > 0, upper-gap, lower+gap), log(gap/(1+odds))
		}
		x[i] = value
		sum += logSlope
		if ordered > 0 {
			lower = value
		}
	}
	*logJacobian = sum
}

// Unbind is the inverse of Bind.
func Unbind(u, x []Lane, lower, upper float64, ordered int) {
	need(u, len(x))
	for i, v := range x {
		hasLower, hasUpper := lower > math.Inf(-1), upper < math.Inf(1)
		u[i] = pick(hasLower || hasUpper, log(pick(hasLower, v-lower, upper-v)/pick(hasLower && hasUpper, upper-v, 1)), v)
		if ordered > 0 {
			lower = v
		}
	}
}

// BindSimplex sets x to the simplex with ln(x_k / x_last) = u_k, and adds the log
// of the map's Jacobian, Σ ln x_k, to logJacobian.
func BindSimplex(x []Lane, logJacobian *Lane, u []Lane) {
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

// UnbindSimplex is the inverse of BindSimplex.
func UnbindSimplex(u, x []Lane) {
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

// Confine sets logJacobian to -Inf unless every row of x is strictly within the bounds.
func Confine(logJacobian *Lane, x []Lane, lower, upper float64, ordered int) {
	inside := true
	for _, v := range x {
		inside = inside && v > lower && v < upper
		if ordered > 0 {
			lower = v
		}
	}
	*logJacobian = pick(inside, *logJacobian, math.Inf(-1))
}

// Withhold makes x NaN where logJacobian is -Inf.
func Withhold(x []Lane, logJacobian Lane) {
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
