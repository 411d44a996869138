package description

import "math"

// logComponent returns the log density of normal k at x, given its log normalising constant, with its
// covariance divided by narrowing.
func logComponent(x, normals, logConstants, scratch []float64, k, correlated int, narrowing float64) float64 {
	normal := nth(normals, k, len(x))
	return math.FMA(-0.5*narrowing, distance(x, normal[MeanRow:], normal, scratch, correlated), logConstants[k])
}

func needMixture(x, normals, logConstants, scratch []float64) {
	oftenSmall(len(x))
	need(normals, len(logConstants)*NormalRows(len(x)))
	need(scratch, len(x))
}

// NormalMixtureLogDensity sets dst to the log of the sum of the normals' densities at x.
// The logs of their normalising constants include their weights.
func NormalMixtureLogDensity(dst *Lane, x, scratch []Lane, normals, logConstants []float64, correlated int) {
	needMixture(x, normals, logConstants, scratch)
	often(len(logConstants), 2, others)
	top, sum := logComponent(x, normals, logConstants, scratch, 0, correlated, 1), 1.0
	for k := 1; k < len(logConstants); k++ {
		newTop, rescale, term := raise(top, logComponent(x, normals, logConstants, scratch, k, correlated, 1))
		top, sum = newTop, math.FMA(sum, rescale, term)
	}
	*dst = top + logPositive(lesser(sum, math.MaxFloat64))
}

// Likeliest sets region to the first normal with the highest density at x.
func Likeliest(region *Lane, x, scratch []Lane, normals, logConstants []float64, correlated int) {
	needMixture(x, normals, logConstants, scratch)
	often(len(logConstants), 2, others)
	top, winner := math.Inf(-1), 0.0
	for k := range logConstants {
		top, winner = contest(top, winner, logComponent(x, normals, logConstants, scratch, k, correlated, 1), k)
	}
	*region = winner
}

func contest(top, winner, score float64, k int) (newTop, newWinner float64) {
	return greater(score, top), pick(score > top, float64(k), winner)
}

// ComponentLogDensities sets logs to the log densities at x of this lane's normals, up to a
// common constant, and region to the first of the highest. Each covariance is
// first divided by narrowing.
func ComponentLogDensities(logs []Lane, region *Lane, x, normals, logConstants, scratch []Lane, narrowing float64) {
	needMixture(x, normals, logConstants, scratch)
	need(logs, len(logConstants))
	top, winner := math.Inf(-1), 0.0
	for k := range logConstants {
		logs[k] = logComponent(x, normals, logConstants, scratch, k, 1, narrowing)
		top, winner = contest(top, winner, logs[k], k)
	}
	*region = winner
}

// Responsibilities takes the normals' log densities at a step's x and y, and
// replaces the first by their responsibilities for the state that the step ends in. A
// normal's mixing weight is proportional to its weight plus prior.
func Responsibilities(atX, atY []Lane, accepted Lane, normals []Lane, prior float64, d int) {
	often(len(atX), 2)
	need(atY, len(atX))
	need(normals, len(atX)*NormalRows(d))
	moved := accepted > 0
	top := pick(moved, atY[0], atX[0])
	atX[0] = normals[WeightRow] + prior
	sum := atX[0]
	for k := 1; k < len(atX); k++ {
		newTop, rescale, term := raise(top, pick(moved, atY[k], atX[k]))
		for j := range k {
			atX[j] *= rescale
		}
		atX[k] = term * (nth(normals, k, d)[WeightRow] + prior)
		top, sum = newTop, math.FMA(sum, rescale, atX[k])
	}
	inverse := 1 / sum
	for k := range atX {
		share := atX[k] * inverse
		// The cut keeps subnormal numbers, and NaN, out of the moments.
		atX[k] = pick(share > 0x1p-900, share, 0)
	}
}
