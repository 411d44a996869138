package description

import "math"

// UpdateRAM stretches a normal's covariance along step, which was drawn from it, if that
// step's acceptance probability α was above goal, and shrinks it if it was below:
//
//	C += rate·(α - goal)·step·stepᵀ / (stepᵀC⁻¹step)   (Vihola 2012, equation 1).
//
// The normal's mean is 0, and the scratch has 2d rows.
func UpdateRAM(normal, step, scratch []Lane, ratio Lane, rate, goal float64) {
	need(normal, NormalRows(len(step)))
	need(scratch, 2*len(step))
	length := distance(step, normal[MeanRow:], normal, scratch, 1)
	weight := rate * (acceptance(ratio) - goal) * normal[DivisorRow] / length
	addRankOne(normal, step, 0, pick(length > 0, weight, 0), scratch)
}

// DelayedRejectionRatio sets the acceptance ratio of a second proposal, made after a first
// was rejected (Tierney and Mira 1999). The first came from the standard normals z1 and the second
// from z2, which are scaled down. Of the log densities, atX is the state's.
//
//	ratio = π(y₂)q(y₂,y₁)(1 - α(y₂,y₁)) / π(x)q(x,y₁)(1 - α(x,y₁))
func DelayedRejectionRatio(ratio *Lane, atX, atFirst, atSecond Lane, z1, z2 []Lane) {
	need(z2, len(z1))
	// ln q(y₂,y₁)/q(x,y₁) = -½(|z1 - z2|² - |z1|²)
	logRatio := math.FMA(-0.5, dot(z2, z2), dot(z1, z2))
	*ratio = exp(atSecond-atX+logRatio) * (1 - acceptance(exp(atFirst-atSecond))) / (1 - acceptance(exp(atFirst-atX)))
}

// MaskLanes makes x NaN in the lanes where flag is 1, and takes 1 from their count.
func MaskLanes(x []Lane, count *Lane, flag Lane) {
	*count -= flag
	for i, v := range x {
		x[i] = pick(flag > 0, math.NaN(), v)
	}
}

// At the inverse temperature β, a chain samples π^β·ρ^(1-β), where ρ is a normal, the reference.

// TemperedRatio sets a candidate's acceptance ratio at the inverse temperature beta, from the
// logs of π in the two records. At β = 0 it is that of a y that was drawn from the reference.
func TemperedRatio(candidate, state, reference, scratch []Lane, beta Lane, d int) {
	need(state, PointRow+d)
	need(candidate, CandidateRows(d))
	logReference := logReferenceRatio(candidate[ProposedRow:][:d], state[PointRow:][:d], reference, scratch)
	logTarget := candidate[LogDensityRow] - state[LogDensityRow]
	candidate[RatioRow] = exp(math.FMA(beta, logTarget, pick(beta > 0, (1-beta)*logReference, 0)))
}

// logReferenceRatio returns ln ρ(y)/ρ(x).
func logReferenceRatio(y, x, reference, scratch []float64) float64 {
	need(reference, NormalRows(len(x)))
	need(scratch, len(x))
	mean := reference[MeanRow:]
	return 0.5 * (distance(x, mean, reference, scratch, 1) - distance(y, mean, reference, scratch, 1))
}

// SwapStates swaps the points and log densities of the states at two inverse temperatures,
// with the probability that keeps both tempered densities. It compares that with the
// uniform u, and adds the probability of rejection to rejections.
func SwapStates(cold, hot []Lane, rejections *Lane, reference, scratch []Lane, betaCold, betaHot, u Lane, d int) {
	need(cold, PointRow+d)
	need(hot, PointRow+d)
	x, y := cold[PointRow:][:d], hot[PointRow:][:d]
	atX, atY := cold[LogDensityRow], hot[LogDensityRow]
	ratio := exp((betaCold - betaHot) * (atY - atX - logReferenceRatio(y, x, reference, scratch)))
	*rejections += 1 - acceptance(ratio)
	swaps := u < ratio
	for i, v := range x {
		w := y[i]
		x[i], y[i] = pick(swaps, w, v), pick(swaps, v, w)
	}
	cold[LogDensityRow], hot[LogDensityRow] = pick(swaps, atY, atX), pick(swaps, atX, atY)
}
