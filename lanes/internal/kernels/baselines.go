package kernels

import "math"

// Coerce stretches a normal's covariance along step, which was drawn from it, if the
// chance of accepting that step was above goal, and shrinks it if it was below:
//
//	C += rate·(chance - goal)·step·stepᵀ / (stepᵀC⁻¹step)   (Vihola 2012, equation 1).
//
// The normal's mean is 0, and the scratch has 2d rows.
func Coerce(normal, step, scratch []Lane, odds Lane, rate, goal float64) {
	need(normal, NormalRows(len(step)))
	need(scratch, 2*len(step))
	length := distance(step, normal[MeanRow:], normal, scratch, 1)
	weight := rate * (chance(odds) - goal) * normal[DivisorRow] / length
	addRankOne(normal, step, 0, pick(length > 0, weight, 0), scratch)
}

// Delay sets odds to those of a second proposal, made after a first was rejected
// (Tierney and Mira 1999). The first came from the standard normals z1 and the second
// from z2, which are scaled down. Of the log densities, atX is the state's.
//
//	odds = π(y₂)q(y₂,y₁)(1 - α(y₂,y₁)) / π(x)q(x,y₁)(1 - α(x,y₁))
func Delay(odds *Lane, atX, atFirst, atSecond Lane, z1, z2 []Lane) {
	need(z2, len(z1))
	// ln q(y₂,y₁)/q(x,y₁) = -½(|z1 - z2|² - |z1|²)
	logRatio := math.FMA(-0.5, dot(z2, z2), dot(z1, z2))
	*odds = exp(atSecond-atX+logRatio) * (1 - chance(exp(atFirst-atSecond))) / (1 - chance(exp(atFirst-atX)))
}

// Withdraw makes x NaN in the lanes where flag is 1, and takes 1 from their count.
func Withdraw(x []Lane, count *Lane, flag Lane) {
	*count -= flag
	for i, v := range x {
		x[i] = pick(flag > 0, math.NaN(), v)
	}
}

// A rung of a ladder samples π^β·ρ^(1-β), where ρ is a normal, the reference.

// TemperedOdds sets odds to the ratio of a rung's densities at y and x, from the logs
// of π there. At β = 0 it is the odds of a y that was drawn from the reference.
func TemperedOdds(odds *Lane, atX, atY Lane, x, y, reference, scratch []Lane, beta Lane) {
	need(y, len(x))
	logReference := logReferenceRatio(y, x, reference, scratch)
	*odds = exp(math.FMA(beta, atY-atX, pick(beta > 0, (1-beta)*logReference, 0)))
}

// logReferenceRatio returns ln ρ(y)/ρ(x).
func logReferenceRatio(y, x, reference, scratch []float64) float64 {
	need(reference, NormalRows(len(x)))
	need(scratch, len(x))
	mean := reference[MeanRow:]
	return 0.5 * (distance(x, mean, reference, scratch, 1) - distance(y, mean, reference, scratch, 1))
}

// SwapRungs swaps the states x and y of two rungs, and the logs of π there, with the
// chance that keeps both rungs' densities. It adds the chance of refusing to refusals.
func SwapRungs(x, y []Lane, atX, atY, refusals *Lane, reference, scratch []Lane, betaX, betaY, u Lane) {
	need(y, len(x))
	odds := exp((betaX - betaY) * (*atY - *atX - logReferenceRatio(y, x, reference, scratch)))
	*refusals += 1 - chance(odds)
	swaps := u < odds
	for i, v := range x {
		w := y[i]
		x[i], y[i] = pick(swaps, w, v), pick(swaps, v, w)
	}
	before := *atX
	*atX = pick(swaps, *atY, before)
	*atY = pick(swaps, before, *atY)
}
