package description

import "math"

// A correlation matrix of k rows is held as its entries below the diagonal, row by row. So are its
// coordinates u, whose tanh are the partial correlations of each variable with one before it,
// given those before that (Lewandowski, Kurowicka and Joe, 2009). The scratch is k×k.

// ConstrainCorrelation sets x from u, and adds the log of the map's Jacobian to logJacobian.
func ConstrainCorrelation(x []Lane, logJacobian *Lane, u, scratch []Lane, k int) {
	need(x, k*(k-1)/2)
	need(u, len(x))
	need(scratch, k*k)
	sum := *logJacobian
	for i := range k {
		// This is a row of the Cholesky factor, and left the length of its part from j on.
		row, left := scratch[i*k:], 1.0
		for j, v := range u[i*(i-1)/2:][:i] {
			tanh, sech := tanhAndSech(v)
			row[j] = tanh * left
			left *= sech
			sum = math.FMA(float64(k-j), log(sech), sum)
			x[i*(i-1)/2+j] = products(row, scratch[j*k:][:j+1])
		}
		row[i] = left
	}
	*logJacobian = sum
}

func tanhAndSech(v float64) (tanh, sech float64) {
	root := exp(-math.Abs(v))
	scale := 1 / math.FMA(root, root, 1)
	size := math.FMA(-root, root, 1) * scale
	return pick(v < 0, -size, size), 2 * root * scale
}

// UnconstrainCorrelation is the inverse of [ConstrainCorrelation]. It sets logJacobian
// to -Inf unless the matrix is positive definite.
func UnconstrainCorrelation(u []Lane, logJacobian *Lane, x, scratch []Lane, k int) {
	need(x, k*(k-1)/2)
	need(u, len(x))
	need(scratch, k*k)
	inside := true
	for i := range k {
		row, left := scratch[i*k:], 1.0
		for j, v := range x[i*(i-1)/2:][:i] {
			above := scratch[j*k:]
			entry := (v - products(row, above[:j])) / above[j]
			row[j] = entry
			u[i*(i-1)/2+j] = 0.5 * log((left+entry)/(left-entry))
			left = math.Sqrt((left - entry) * (left + entry))
		}
		row[i] = left
		// The margin is above the rounding at which [Cholesky] gives up.
		inside = inside && left > 0x1p-23
	}
	*logJacobian = pick(inside, *logJacobian, math.Inf(-1))
}

// PullBackCorrelation sets dst to the gradient in u of a function, whose gradient in x is
// given, plus the log Jacobian of [ConstrainCorrelation]. Its scratch is 3k×k.
func PullBackCorrelation(dst, gradient, u, scratch []Lane, k int) {
	need(u, k*(k-1)/2)
	need(dst, len(u))
	need(gradient, len(u))
	need(scratch, 3*k*k)
	factor, lefts, adjoints := scratch, scratch[k*k:], scratch[2*k*k:]
	for i := range k {
		left := 1.0
		for j, v := range u[i*(i-1)/2:][:i] {
			tanh, sech := tanhAndSech(v)
			factor[i*k+j], lefts[i*k+j], adjoints[i*k+j] = tanh*left, left, 0
			left *= sech
		}
		factor[i*k+i], adjoints[i*k+i] = left, 0
		for j, slope := range gradient[i*(i-1)/2:][:i] {
			for m := range j + 1 {
				adjoints[i*k+m] = math.FMA(slope, factor[j*k+m], adjoints[i*k+m])
				adjoints[j*k+m] = math.FMA(slope, factor[i*k+m], adjoints[j*k+m])
			}
		}
	}
	for i := range k {
		// Each entry after j is proportional to the sech of coordinate j.
		later := adjoints[i*k+i] * factor[i*k+i]
		for done := range i {
			j := i - 1 - done
			tanh, sech := tanhAndSech(u[i*(i-1)/2+j])
			dst[i*(i-1)/2+j] = math.FMA(-tanh, later+float64(k-j), adjoints[i*k+j]*lefts[i*k+j]*sech*sech)
			later = math.FMA(adjoints[i*k+j], factor[i*k+j], later)
		}
	}
}
