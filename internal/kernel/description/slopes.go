package description

import "math"

// The kernels here are the derivatives of others.

// DivNoNaN sets dst = x/y, where a 0 in either gives 0 whatever the other is.
func DivNoNaN(dst *Lane, x, y Lane) { *dst = quotient(x, y) }

func quotient(x, y float64) float64 { return pick(x == 0 || y == 0, 0, x/y) }

// Logistic sets dst = 1/(1 + e⁻ˣ).
func Logistic(dst *Lane, x Lane) { *dst = logistic(x) }

func logistic(x float64) float64 { return 1 / (1 + exp(-x)) }

// Digamma sets dst = ψ(x), the derivative of ln Γ. It is NaN for x < 0.
func Digamma(dst *Lane, x Lane) {
	small := x < stirlingFrom
	z := pick(small, x+stirlingFrom, x)
	y := log(z) - digammaRest(1/z)
	if small {
		y -= eightReciprocals(x)
	}
	*dst = pick(x < 0, math.NaN(), y)
}

// DigammaRise sets dst = ψ(a+x) - ψ(a), for a > 0 and x ≥ 0. Like [LogRising], it loses no digits when a is huge.
func DigammaRise(dst *Lane, a, x Lane) {
	small, bothSmall := a < stirlingFrom, a+x < stirlingFrom
	from := pick(small, a+stirlingFrom, a)
	step := pick(small && !bothSmall, x-stirlingFrom, x)
	overFrom := 1 / from
	y := log1p(step*overFrom) + (digammaRest(overFrom) - digammaRest(1/(from+step)))
	if small {
		y += eightReciprocals(a) - pick(bothSmall, eightReciprocals(a+x), 0)
	}
	*dst = y
}

// digammaRest is ln z - ψ(z), given 1/z.
func digammaRest(inverse float64) float64 {
	series := polynomial(inverse*inverse, 1.0/12, -1.0/120, 1.0/252, -1.0/240, 1.0/132, -691.0/32760, 1.0/12, -3617.0/8160)
	return inverse * math.FMA(inverse, series, 0.5)
}

// eightReciprocals is 1/x + 1/(x+1) + ··· + 1/(x+7), the derivative of the log of [risingEight].
func eightReciprocals(x float64) float64 {
	u := x * (x + 7)
	low, high := u*(u+6), (u+10)*(u+12)
	return math.FMA(4, x, 14) * math.FMA(u+3, high, (u+11)*low) / (low * high)
}

// LogPhiSlope sets dst = φ(x)/Φ(x), the derivative of [LogPhi].
func LogPhiSlope(dst *Lane, x Lane) {
	const overRootTwoPi = 0.398942280401432677939946059934
	bell, tail := exp(-0.5*x*x), scaledTail(math.Abs(x))
	*dst = overRootTwoPi * pick(x > 0, bell, 1) / pick(x > 0, math.FMA(-bell, tail, 1), tail)
}

// RecurBack is the adjoint of [Recur]: it sets byX[t] = byY[t] + factor[t+1]·byX[t+1] from the last row
// up, and byFactor[t] = byX[t]·y[t-1]. The factors lie apart by 1 row, or by 0 if one serves all.
func RecurBack(byX, byFactor, byY, factor, y []Lane, apart int) {
	rows := len(y)
	need(byX, rows)
	need(byFactor, rows)
	need(byY, rows)
	need(factor, (rows-1)*apart+1)
	slope := byY[rows-1]
	for i := range rows - 1 {
		t := rows - 1 - i
		byX[t], byFactor[t] = slope, pick(slope == 0, 0, slope*y[t-1])
		slope = math.FMA(factor[t*apart], slope, byY[t-1])
	}
	byX[0], byFactor[0] = slope, 0
}

// SlopesOfSquares sets dst to half the derivatives of [SumOfSquares] by x, and then by the heads.
func SlopesOfSquares(dst, heads, x, triangle []Lane, table []float64) {
	need(table, len(heads)*(len(x)+1))
	need(triangle, len(x)*(len(x)+1)/2)
	need(dst, len(x)+len(heads))
	oftenSmall(len(x))
	for i := range x {
		dst[i] = 0
	}
	first := 0
	for i := range x {
		dst[i] += addSlopes(dst[i+1:], x[i], triangle[first:], x[i+1:])
		first += len(x) - i
	}
	start := 0
	for k, head := range heads {
		dst[len(x)+k] = addSlopes(dst, head, table[start:], x)
		start += len(x) + 1
	}
}

// addSlopes adds to byX half the derivatives of the square of [addSquare], and returns half that by head.
func addSlopes(byX []float64, head float64, row, x []float64) float64 {
	slope := row[0] * residual(head, row, x)
	for j := range x {
		byX[j] = math.FMA(row[j+1], slope, byX[j])
	}
	return slope
}
