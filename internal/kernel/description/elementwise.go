//lanes:public

package description

import "math"

// MulAdd sets dst = x·y + z, rounded once.
func MulAdd(dst *Lane, x, y, z Lane) { *dst = math.FMA(x, y, z) }

// AddScaled sets dst = base + factor·x, rounded once.
func AddScaled(dst *Lane, base, x Lane, factor float64) { *dst = math.FMA(factor, x, base) }

// MulNoNaN sets dst = weight·x, where a weight of 0 gives 0 whatever x is.
func MulNoNaN(dst *Lane, weight, x Lane) { *dst = pick(weight == 0, 0, weight*x) }

// Less sets dst to 1 where x < y, and to 0 elsewhere.
func Less(dst *Lane, x, y Lane) { *dst = indicator(x < y) }

// AtMost sets dst to 1 where x ≤ y, and to 0 elsewhere.
func AtMost(dst *Lane, x, y Lane) { *dst = indicator(x <= y) }

// Equal sets dst to 1 where x = y, and to 0 elsewhere.
func Equal(dst *Lane, x, y Lane) { *dst = indicator(x == y) }

// Either sets dst to no where condition is 0, and to yes elsewhere.
func Either(dst *Lane, condition, yes, no Lane) { *dst = pick(condition == 0, no, yes) }

// Max sets dst to the larger of x and y, or to NaN if either is.
func Max(dst *Lane, x, y Lane) { *dst = maximum(x, y) }

// Abs sets dst = |x|.
func Abs(dst *Lane, x Lane) { *dst = math.Abs(x) }

// Floor sets dst = ⌊x⌋.
func Floor(dst *Lane, x Lane) { *dst = math.Floor(x) }

// Mod sets dst to the remainder of x/y, which has the sign of x. It is exact while |x/y| < 2⁵³.
func Mod(dst *Lane, x, y Lane) {
	size, step := math.Abs(x), math.Abs(y)
	rest := math.FMA(-math.Floor(size/step), step, size)
	// The quotient may have been rounded up to a whole number.
	rest = pick(rest < 0, rest+step, rest)
	*dst = pick(x < 0, -rest, rest)
}

func maximum(x, y float64) float64 { return pick(x <= math.Inf(1), greater(x, y), x) }
