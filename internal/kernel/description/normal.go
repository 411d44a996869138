package description

import "math"

// A normal distribution is a record of rows. Its covariance is L·D·Lᵀ/divisor,
// with L unit lower triangular. The record holds its weight, the divisor, the
// mean, the precisions 1/D, and L below the diagonal, row by row.
const (
	WeightRow = iota
	DivisorRow
	MeanRow
)

// NormalRows is the length of a normal's record in d dimensions.
func NormalRows(d int) int { return MeanRow + 2*d + d*(d-1)/2 }

// nth returns record k of several.
func nth(normals []float64, k, d int) []float64 { return normals[k*NormalRows(d):] }

func fields(normal []float64, d int) (mean, precision, lower []float64) {
	return normal[MeanRow:], normal[MeanRow+d:], normal[MeanRow+2*d:]
}

// Factor sets a normal's covariance from its d×d entries, of which it reads the
// lower triangle. A pivot that is not positive leaves a precision of NaN.
//
//lanes:private
func Factor(normal, covariance []Lane, d int) {
	need(normal, NormalRows(d))
	need(covariance, d*d)
	_, precision, lower := fields(normal, d)
	for i := range d {
		row := lower[i*(i-1)/2:]
		for j := range i {
			v := covariance[i*d+j]
			for k, l := range lower[j*(j-1)/2:][:j] {
				v = math.FMA(-row[k], l, v)
			}
			row[j] = v
		}
		pivot := covariance[i*d+i]
		for j, v := range row[:i] {
			row[j] = v * precision[j]
			pivot = math.FMA(-v, row[j], pivot)
		}
		// A pivot within rounding of 0 belongs to a singular matrix.
		precision[i] = pick(pivot > 0x1p-50*covariance[i*d+i], 1/pivot, math.NaN())
	}
	normal[DivisorRow] = 1
}

// Unfactor puts a normal's covariance in the d×d entries of covariance.
//
//lanes:private
func Unfactor(covariance, normal []Lane, d int) {
	need(normal, NormalRows(d))
	need(covariance, d*d)
	_, precision, lower := fields(normal, d)
	for i := range d {
		row := lower[i*(i-1)/2:]
		for j := range i + 1 {
			v := 1 / precision[j]
			if j < i {
				v *= row[j]
			}
			for k, l := range lower[j*(j-1)/2:][:j] {
				v = math.FMA(row[k]/precision[k], l, v)
			}
			v /= normal[DivisorRow]
			covariance[i*d+j], covariance[j*d+i] = v, v
		}
	}
}

// The loops over L take its rows in pairs, so that each row hides the other's
// latency. If d is odd, row 0, which has no entries, goes first on its own.

// pairOfRows returns the index of the first row of a pair, and both rows' entries.
func pairOfRows(lower []float64, pair, d int) (i int, upper, under []float64) {
	i = 2*pair + odd(d)
	upper = lower[i*(i-1)/2:]
	return i, upper, upper[i:]
}

func odd(n int) int { return n - n/2*2 }

// distance returns the squared Mahalanobis distance from centre to x under a
// normal's covariance. With correlated 0 rather than 1, it takes L to be I.
func distance(x, centre, normal, scratch []float64, correlated int) float64 {
	_, precision, lower := fields(normal, len(x))
	d, sum := len(x), 0.0
	if correlated == 0 {
		for i := range x {
			v := x[i] - centre[i]
			sum = math.FMA(v*precision[i], v, sum)
		}
	} else {
		if odd(d) > 0 {
			scratch[0] = x[0] - centre[0]
			sum = scratch[0] * precision[0] * scratch[0]
		}
		for pair := range d / 2 {
			i, rowV, rowW := pairOfRows(lower, pair, d)
			v, w := x[i]-centre[i], x[i+1]-centre[i+1]
			for j, solved := range scratch[:i] {
				v = math.FMA(-rowV[j], solved, v)
				w = math.FMA(-rowW[j], solved, w)
			}
			w = math.FMA(-rowW[i], v, w)
			scratch[i], scratch[i+1] = v, w
			sum = math.FMA(w*precision[i+1], w, math.FMA(v*precision[i], v, sum))
		}
	}
	return sum * normal[DivisorRow]
}

// precisionDeterminant returns the determinant of a normal's inverse covariance as
// mantissa·2^exponent, so that it cannot overflow.
func precisionDeterminant(normal []float64, d int) (mantissa, exponent float64) {
	_, precision, _ := fields(normal, d)
	divisor, product, biased := normal[DivisorRow], 1.0, uint64(0)
	for _, p := range precision[:d] {
		w := math.Float64bits(product * (p * divisor))
		biased += w >> mantissaBits
		product = oneToTwo(w & mantissaMask)
	}
	return product, whole(biased) - float64(exponentBias*d)
}

// logConstant returns the log of a normal's normalising constant, without (2π)^(-d/2).
func logConstant(normal []float64, d int) float64 {
	mantissa, exponent := precisionDeterminant(normal, d)
	carry, f := split(mantissa)
	return 0.5 * logOfSplit(exponent+carry, f)
}

// LogConstants sets each of dst to the log of its normal's normalising constant, without (2π)^(-d/2).
func LogConstants(dst, normals []Lane, d int) {
	oftenSmall(d)
	need(normals, len(dst)*NormalRows(d))
	for k := range dst {
		dst[k] = logConstant(nth(normals, k, d), d)
	}
}

// Walk sets y to x plus a step from the one of count normals that choice names,
// whose mean it ignores. It takes standard normals z, and y lies apart from both.
func Walk(y, x, z, normals []Lane, choice Lane, count int) {
	oftenSmall(len(y))
	often(count, 1)
	need(x, len(y))
	need(z, len(y))
	walk(y, x, z, normals, choice, count)
}

// WalkShared is [Walk] with one normal that all lanes share.
func WalkShared(y, x, z []Lane, normal []float64) { Walk(y, x, z, normal, 0, 1) }

func walk(y, x, z, normals []float64, choice float64, count int) {
	d := len(y)
	need(normals, count*NormalRows(d))
	divisor := chosen(normals[DivisorRow:], choice, count, NormalRows(d))
	_, precisions, _ := fields(normals, d)
	for i := range y {
		y[i] = z[i] * inverseRoot(chosen(precisions[i:], choice, count, NormalRows(d))*divisor)
	}
	// From the last row up, L can multiply y in place.
	for done := range d / 2 {
		pair := d/2 - 1 - done
		i := 2*pair + odd(d)
		var stepV, stepW float64
		for k := range count {
			if choice == float64(k) {
				_, _, lower := fields(nth(normals, k, d), d)
				_, rowV, rowW := pairOfRows(lower, pair, d)
				v := y[i]
				w := math.FMA(rowW[i], v, y[i+1])
				for j, e := range y[:i] {
					v = math.FMA(rowV[j], e, v)
					w = math.FMA(rowW[j], e, w)
				}
				stepV, stepW = v, w
			}
		}
		y[i], y[i+1] = x[i]+stepV, x[i+1]+stepW
	}
	if odd(d) > 0 {
		y[0] += x[0]
	}
}
