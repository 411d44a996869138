package diagnostics

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A scoreTable holds the normal scores Φ⁻¹((r - 3/8) / (S + 1/4)) of the ranks
// r = 1, 1.5, 2, ... of S draws, up to the median; the rest mirror them.
type scoreTable []float64

// normalise writes each of the sorted draws' scores to its place in dst. Ties share their mean rank.
func (t *scoreTable) normalise(dst []float64, sorted []run) {
	size := len(dst)
	if len(*t) != size {
		*t = resize(*t, size)
		for i := range *t {
			(*t)[i] = lowerNormalQuantile((float64(i) + 1.25) / (float64(2*size) + 0.5))
		}
	}
	for below := 0; len(sorted) > 0; {
		tied, draws := 1, int(sorted[0].Length)
		for ; tied < len(sorted) && sorted[tied].Value == sorted[0].Value; tied++ {
			draws += int(sorted[tied].Length)
		}
		for _, r := range sorted[:tied] {
			for i := range r.Length {
				dst[r.Place+i] = t.at(2*below + draws - 1)
			}
		}
		sorted, below = sorted[tied:], below+draws
	}
}

// at is the score of the rank 1 + i/2.
func (t scoreTable) at(i int) float64 {
	if i < len(t) {
		return t[i]
	}
	return -t[2*len(t)-2-i]
}

// fold returns in dst the distances of an even number of sorted draws from their
// median, sorted: the two sides are in order already, so a merge does it.
func fold(dst, sorted []run, draws int) []run {
	dst = dst[:len(sorted)]
	median := float64((nth(sorted, draws/2-1, 0) + nth(sorted, draws/2, 0)) / 2)
	above, _ := slices.BinarySearchFunc(sorted, median, func(r run, x float64) int { return cmp.Compare(r.Value, x) })
	below := above - 1
	for i := range dst {
		from := above
		if above == len(sorted) || below >= 0 && median-sorted[below].Value < sorted[above].Value-median {
			from = below
			below--
		} else {
			above++
		}
		dst[i] = run{Value: math.Abs(sorted[from].Value - median), Place: sorted[from].Place, Length: sorted[from].Length}
	}
	return dst
}

// lowerNormalQuantile is Φ⁻¹(p) for 1e-11 < p ≤ 1/2, which covers the ranks of
// 10¹⁰ draws, by Wichura's rational approximations (algorithm AS 241, 1988).
func lowerNormalQuantile(p float64) float64 {
	if q := p - 0.5; q >= -0.425 {
		return q * centralQuantile.at(0.180625-float64(q*q))
	}
	return -tailQuantile.at(math.Sqrt(-lanes.LogOf(p)) - 1.6)
}

// A rational is a ratio of polynomials, with the highest power first.
type rational struct{ above, below [8]float64 }

func (r *rational) at(x float64) float64 {
	above, below := 0.0, 0.0
	for i := range r.above {
		above = float64(above*x) + r.above[i]
		below = float64(below*x) + r.below[i]
	}
	return above / below
}

var centralQuantile = rational{
	[8]float64{
		2.5090809287301226727e+3, 3.3430575583588128105e+4, 6.7265770927008700853e+4, 4.5921953931549871457e+4,
		1.3731693765509461125e+4, 1.9715909503065514427e+3, 1.3314166789178437745e+2, 3.3871328727963666080,
	},
	[8]float64{
		5.2264952788528545610e+3, 2.8729085735721942674e+4, 3.9307895800092710610e+4, 2.1213794301586595867e+4,
		5.3941960214247511077e+3, 6.8718700749205790830e+2, 4.2313330701600911252e+1, 1,
	},
}

var tailQuantile = rational{
	[8]float64{
		7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1, 1.27045825245236838258,
		3.64784832476320460504, 5.76949722146069140550, 4.63033784615654529590, 1.42343711074968357734,
	},
	[8]float64{
		1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2, 1.48103976427480074590e-1,
		6.89767334985100004550e-1, 1.67638483018380384940, 2.05319162663775882187, 1,
	},
}
