//lanes:public

package description

import "math"

// stirlingFrom is where Stirling's series reaches full precision. A smaller
// argument is first raised by as much, through Γ(x+1) = x·Γ(x).
const stirlingFrom = 8

// Lgamma sets dst = ln Γ(x), within 10⁻¹⁴ or 4 ulps. It is NaN for x < 0.
func Lgamma(dst *Lane, x Lane) {
	const logRootTwoPi = 0.918938533204672741780329736406
	small := x < stirlingFrom
	z := pick(small, x+stirlingFrom, x)
	y := math.FMA(z-0.5, log(z)-1, stirlingRest(1/z)+(logRootTwoPi-0.5))
	if small {
		y -= log(risingEight(x))
	}
	*dst = pick(x == 1 || x == 2, 0, pick(x < 0, math.NaN(), y))
}

// LogRising sets dst = ln Γ(a+x) - ln Γ(a), for a > 0 and x ≥ 0. It subtracts
// Stirling's series term by term, so no digits are lost when a is huge.
func LogRising(dst *Lane, a, x Lane) {
	small, bothSmall := a < stirlingFrom, a+x < stirlingFrom
	from := pick(small, a+stirlingFrom, a)
	step := pick(small && !bothSmall, x-stirlingFrom, x)
	to := from + step
	overFrom := 1 / from
	rest := stirlingRest(1/to) - stirlingRest(overFrom)
	y := math.FMA(from-0.5, log1p(step*overFrom), math.FMA(step, log(to)-1, rest))
	if small {
		y += log(risingEight(a) / pick(bothSmall, risingEight(a+x), 1))
	}
	*dst = pick(x == 0, 0, y)
}

// stirlingRest is ln Γ(z) - (z-½)·ln z + z - ½·ln 2π, given 1/z.
func stirlingRest(inverse float64) float64 {
	return inverse * polynomial(inverse*inverse,
		1.0/12, -1.0/360, 1.0/1260, -1.0/1680, 1.0/1188, -691.0/360360, 1.0/156, -3617.0/122400)
}

// risingEight is x(x+1)···(x+7), with the factors paired from both ends.
func risingEight(x float64) float64 {
	u := x * (x + 7)
	return (u * (u + 6)) * ((u + 10) * (u + 12))
}

// LogPhi sets dst to the log of the standard normal distribution function, with
// 13 digits in both tails.
func LogPhi(dst *Lane, x Lane) {
	y := math.FMA(-0.5*x, x, log(scaledTail(math.Abs(x))))
	if x > 0 {
		y = log1p(-exp(y))
	}
	*dst = y
}

// scaledTail is the standard normal's mass beyond z, over exp(-z²/2). It is t·p(t) with
// t = 4/(4+z), and the polynomial is a least-squares fit of p at Chebyshev nodes.
func scaledTail(z float64) float64 {
	t := 4 / (4 + z)
	return t * polynomial(math.FMA(2, t, -1), 0.18882128260393793, 0.15197416049297258, 0.09678435018560595, 0.046630464489909,
		0.015099143720653472, 0.001885047242026408, -0.0008699230594005212, -0.000407704620183178, 3.333581597414043e-05,
		5.777378076497383e-05, -4.7581784906898487e-07, -8.786393686634955e-06, 1.7543956581973366e-07, 1.480713690382407e-06,
		-1.5021286951497787e-07, -2.5673320628550826e-07, 5.891160241602131e-08, 4.054412810000296e-08, -1.4245140888301212e-08,
		-4.883519117009357e-09, 1.708099817580179e-09, 3.1692454446668384e-10)
}
