//lanes:public

package description

import "math"

// Log1p sets dst = ln(1 + x), within 2 ulps.
func Log1p(dst *Lane, x Lane) { *dst = log1p(x) }

// log1p adds to the log of the rounded sum the first-order term of what was rounded away.
func log1p(x float64) float64 {
	u := 1 + x
	return log(u) + pick(u > 0 && u <= math.MaxFloat64, (x-(u-1))/u, 0)
}

// Log1pSquare sets dst = ln(1 + x²), even where x² would overflow.
func Log1pSquare(dst *Lane, x Lane) {
	huge := math.Abs(x) > 0x1p500
	y := log1p(pick(huge, math.Abs(x), x*x))
	*dst = pick(huge, y+y, y)
}

// Log2 sets dst = log₂ x, within 2 ulps. It is exact at the powers of 2.
func Log2(dst *Lane, x Lane) {
	k, f := splitAny(x)
	*dst = math.FMA(logOfSplit(0, f), math.Log2E, k)
}

// Log10 sets dst = log₁₀ x, within 2 ulps. It is exact at the powers of 10.
func Log10(dst *Lane, x Lane) {
	const (
		high = 0x1.34413509f79fep-2
		low  = math.Ln2/math.Ln10 - high
	)
	k, f := splitAny(x)
	*dst = math.FMA(k, high, math.FMA(logOfSplit(0, f), math.Log10E, k*low))
}

// Expm1 sets dst = eˣ - 1, within 3 ulps.
func Expm1(dst *Lane, x Lane) {
	taylor := polynomial(x, 1.0/2, 1.0/6, 1.0/24, 1.0/120, 1.0/720, 1.0/5040, 1.0/40320, 1.0/362880, 1.0/3628800,
		1.0/39916800, 1.0/479001600, 1.0/6227020800, 1.0/87178291200, 1.0/1307674368000)
	*dst = pick(math.Abs(x) < 0.5, math.FMA(x*x, taylor, x), exp(x)-1)
}

// LogAddExp sets dst = ln(eˣ + eʸ), which overflows nowhere.
func LogAddExp(dst *Lane, x, y Lane) { *dst = logAddExp(x, y) }

func logAddExp(x, y float64) float64 {
	ratio := exp(pick(x == y, 0, -math.Abs(x-y)))
	u := 1 + ratio
	// As in log1p, with the chord of 1/u between 1 and 2 in place of a division.
	return greater(x, y) + math.FMA(ratio-(u-1), math.FMA(-0.5, u, 1.5), logPositive(lesser(u, 2)))
}

// Pow sets dst = xʸ, within about 2 + 4|y·ln x| ulps. A power of a whole number
// is exact if it is a whole number below 2⁴⁴, and rounded once if it is the reciprocal of one.
func Pow(dst *Lane, x, y Lane) {
	exponent := y * log(math.Abs(x))
	size, wholePower := exp(exponent), y == math.Floor(y)
	if x == math.Floor(x) {
		large := pick(y < 0, 1/size, size)
		nearest := math.Floor(large + 0.5)
		withinError := math.Abs(large-nearest) <= 0x1p-51*math.Abs(exponent)*large
		size = pick(large < 0x1p44 && (wholePower || withinError), pick(y < 0, 1/nearest, nearest), size)
	}
	signed := pick(wholePower, pick(0.5*y == math.Floor(0.5*y), size, -size), math.NaN())
	*dst = pick(y == 0 || x == 1, 1, pick(x < 0, signed, size))
}

// Sin sets dst = sin x, within 2 ulps. It is NaN beyond |x| = 10¹².
func Sin(dst *Lane, x Lane) { *dst = sine(x, 0) }

// Cos sets dst = cos x, within 2 ulps. It is NaN beyond |x| = 10¹².
func Cos(dst *Lane, x Lane) { *dst = sine(x, 1) }

// sine is sin(x + quarters·π/2). It writes x = k·π/2 + r with |r| ≤ π/4, and sums a Taylor series in r.
func sine(x, quarters float64) float64 {
	const (
		high   = 0x1.921fb54442d18p0
		middle = 0x1.1a62633145c07p-54
		low    = math.Pi/2 - high - middle
	)
	k := math.Floor(math.FMA(x, 2/math.Pi, 0.5))
	r := math.FMA(k, -low, math.FMA(k, -middle, math.FMA(k, -high, x)))
	z := r * r
	sin := math.FMA(r*z, polynomial(z, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880, -1.0/39916800,
		1.0/6227020800, -1.0/1307674368000, 1.0/355687428096000), r)
	cos := polynomial(z, 1, -1.0/2, 1.0/24, -1.0/720, 1.0/40320, -1.0/3628800,
		1.0/479001600, -1.0/87178291200, 1.0/20922789888000)
	k += quarters
	quadrant := math.FMA(-4.0, math.Floor(0.25*k), k)
	size := pick(quadrant == 1 || quadrant == 3, cos, sin)
	return pick(math.Abs(x) <= 1e12, pick(quadrant < 2, size, -size), math.NaN())
}

// Atan sets dst = arctan x, within 3 ulps. It takes out the nearest multiple of
// π/4, and sums the Taylor series of the rest.
func Atan(dst *Lane, x Lane) {
	size := math.Abs(x)
	small, large := size < math.Sqrt2-1, size > math.Sqrt2+1
	r := pick(small, size, pick(large, -1, size-1)) / pick(small, 1, pick(large, size, size+1))
	z := r * r
	series := polynomial(z, -1.0/3, 1.0/5, -1.0/7, 1.0/9, -1.0/11, 1.0/13, -1.0/15, 1.0/17, -1.0/19, 1.0/21,
		-1.0/23, 1.0/25, -1.0/27, 1.0/29, -1.0/31, 1.0/33, -1.0/35, 1.0/37, -1.0/39)
	angle := pick(small, 0, pick(large, math.Pi/2, math.Pi/4)) + math.FMA(r*z, series, r)
	*dst = pick(x < 0, -angle, angle)
}
