package stats

import "slices"

// A BandPoint is the share of some values that are at most X, and the shares that uniform values keep within.
type BandPoint struct{ X, Share, Lower, Upper float64 }

// Outside reports whether the share has left the band.
func (p BandPoint) Outside() bool { return p.Share < p.Lower || p.Share > p.Upper }

// BandPoints is the number of evenly spaced points at which [UniformBand] looks.
const BandPoints = 39

// UniformBand sets the empirical distribution function of some values beside its simultaneous band. Independent
// uniform values leave that with a probability of at most alpha: each count is binomial, and the points share alpha equally.
func UniformBand(values Sorted, alpha float64) []BandPoint {
	band, n := make([]BandPoint, BandPoints), float64(len(values))
	for i := range band {
		x := float64(i+1) / (BandPoints + 1)
		count, _ := slices.BinarySearchFunc(values, x, func(value, x float64) int {
			if value <= x {
				return -1
			}
			return 1
		})
		lower, upper := binomialRange(n, x, alpha/BandPoints/2)
		band[i] = BandPoint{x, float64(count) / n, lower / n, upper / n}
	}
	return band
}

// binomialRange returns the narrowest range of counts that leaves a probability of at most tail on either side.
// It goes out from the mode by the ratios of neighbouring probabilities, so it needs no logs.
func binomialRange(n, p, tail float64) (lower, upper float64) {
	const negligible = 1e-30
	mode, odds := float64(int(min(float64((n+1)*p), n))), p/(1-p)
	weights, total := []float64{1}, 1.0
	for lower = mode; lower > 0 && weights[len(weights)-1] > negligible; lower-- {
		weights = append(weights, weights[len(weights)-1]*lower/((n-lower+1)*odds))
		total += weights[len(weights)-1]
	}
	slices.Reverse(weights)
	for upper = mode; upper < n && weights[len(weights)-1] > negligible; upper++ {
		weights = append(weights, weights[len(weights)-1]*(n-upper)*odds/(upper+1))
		total += weights[len(weights)-1]
	}
	for i, sum := 0, weights[0]; sum <= tail*total; sum += weights[i] {
		i, lower = i+1, lower+1
	}
	for i, sum := len(weights)-1, weights[len(weights)-1]; sum <= tail*total; sum += weights[i] {
		i, upper = i-1, upper-1
	}
	return lower, upper
}
