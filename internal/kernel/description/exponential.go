//lanes:public

package description

import "math"

// The polynomials in this package interpolate their functions at Chebyshev nodes.

const (
	mantissaBits = 52
	mantissaMask = 1<<mantissaBits - 1
	exponentBias = 1023
	bitsOfOne    = exponentBias << mantissaBits

	smallestNormal = 0x1p-1022

	// ln 2 in two parts; a whole number up to 2¹¹ times the first is exact.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High
)

// Exp sets dst = eˣ, within 1 ulp. Below x = -708 it gives 0, because
// subnormal results would slow all that follows a hundredfold.
func Exp(dst *Lane, x Lane) { *dst = exp(x) }

// Log sets dst = ln x, within 1 ulp.
func Log(dst *Lane, x Lane) { *dst = log(x) }

// exp writes x = k·ln 2 + r with |r| ≤ ½ ln 2, and returns 2ᵏ⁻¹·2eʳ. Halving the
// power keeps it finite for every finite result.
func exp(x float64) float64 {
	const (
		lowest, highest = -708, 710
		// Adding this rounds to a whole number, whose low bits are the exponent of 2ᵏ⁻¹.
		shifter = 3<<(mantissaBits-1) + exponentBias - 1
	)
	vanishes := x < lowest
	x = greater(lowest, lesser(highest, x))
	shifted := math.FMA(x, math.Log2E, shifter)
	power := pick(vanishes, 0, math.Float64frombits(math.Float64bits(shifted)<<mantissaBits))
	k := shifted - shifter
	r := math.FMA(k, -ln2Low, math.FMA(k, -ln2High, x))
	// Two short chains, in r², finish sooner than one long one.
	r2 := r * r
	even := polynomial(r2, 1.0000000000000002, 0.08333333333324826, 0.0027777777834427433, 4.960304259190875e-05, 5.524017689081949e-07)
	odd := polynomial(r2, 0.33333333333333337, 0.016666666666660123, 0.00039682539726107235, 5.511453691999413e-06, 5.020077099102064e-08)
	return (math.FMA(math.FMA(odd, r, even), r2, r+r) + 2) * power
}

func log(x float64) float64 { return logOfSplit(splitAny(x)) }

// splitAny is split for any number. Where the log is not finite, k is that log.
func splitAny(x float64) (k, f float64) {
	k, f = split(x)
	unusual := !(x >= smallestNormal && x <= math.MaxFloat64)
	if some(unusual) {
		const lift = 54
		tiny := x < smallestNormal
		k, f = split(pick(tiny, x*(1<<lift), x))
		k = pick(tiny, k-lift, k)
		k = pick(x == 0, math.Inf(-1), pick(x < 0, math.NaN(), pick(x <= math.MaxFloat64, k, x)))
	}
	return k, f
}

// logPositive is log for a number that is known to be positive, normal and finite.
func logPositive(x float64) float64 { return logOfSplit(split(x)) }

// split writes a positive normal number as 2ᵏ(1+f), with 1+f between √½ and √2.
func split(x float64) (k, f float64) {
	const bitsOfRootHalf = 0x3fe6a09e667f3bcd
	w := math.Float64bits(x) + (bitsOfOne - bitsOfRootHalf)
	return whole(w>>mantissaBits) - exponentBias, math.Float64frombits(w&mantissaMask+bitsOfRootHalf) - 1
}

// whole converts a word below 2⁵².
func whole(w uint64) float64 {
	return math.Float64frombits(w|(exponentBias+mantissaBits)<<mantissaBits) - 1<<mantissaBits
}

// logOfSplit uses ln(1+f) = 2 artanh s = f - s·(f - tail), with s = f/(2+f).
func logOfSplit(k, f float64) float64 {
	s := f / (2 + f)
	z := s * s
	tail := math.FMA(-z, polynomial(z, 0.666666666666667, 0.3999999999989889, 0.28571428626253836,
		0.22222211089379496, 0.1818289243253687, 0.15331611722055008, 0.14617807153417325), f)
	return math.FMA(k, ln2High, f+math.FMA(-s, tail, k*ln2Low))
}

// raise prepares to add eˣ to a sum of exponentials that is held in units of
// eᵗᵒᵖ, so that it cannot overflow. It returns the new top, the factor that
// brings the old sum to the new unit, and eˣ in that unit.
func raise(top, x float64) (newTop, rescale, term float64) {
	ratio, rises := exp(-math.Abs(x-top)), x > top
	return greater(x, top), pick(rises, ratio, 1.0), pick(rises, 1.0, ratio)
}
