package kernels

import "math"

// A regional proposal has a normal for each of its regions and then a global one.
// In region i it takes the global one with probability beta, and otherwise that of
// region j with probability lambda[i·regions + j].

// A trip is a record of the regions of a step's x and y, and of the normal that proposed it.
const (
	HereRow = iota
	ThereRow
	ProposerRow
	TripRows
)

func needRegional(trip, lambda []float64, regions int) {
	often(regions, 2)
	need(trip, TripRows)
	need(lambda, regions*regions)
}

// weightIn returns lambda for normal j in the given region.
func weightIn(region float64, j int, lambda []float64, regions int) float64 {
	return chosen(lambda[j:], region, regions, regions)
}

// Propose draws a candidate's point y ~ q(x, ·) from its choice and its normals,
// given the region of x.
func Propose(candidate, trip, state, normals, lambda []Lane, beta float64, regions, d int) {
	x, y := points(state, candidate, d)
	needRegional(trip, lambda, regions)
	u, here := candidate[ChoiceRow], trip[HereRow]
	local, passed := 0.0, beta
	for j := range regions - 1 {
		passed = math.FMA(1-beta, weightIn(here, j, lambda, regions), passed)
		local += indicator(u >= passed)
	}
	proposer := pick(u < beta, float64(regions), local)
	trip[ProposerRow] = proposer
	walk(y, x, candidate[ProposedRow+d:], normals, proposer, regions+1)
}

// ProposeAcross is [Propose] between planes, which give it the regions of x and y.
func ProposeAcross(candidate, trip, state, normals, lambda, planes []Lane, beta float64, regions, d int) {
	x, y := points(state, candidate, d)
	trip[HereRow] = side(x, planes, regions)
	Propose(candidate, trip, state, normals, lambda, beta, regions, d)
	trip[ThereRow] = side(y, planes, regions)
}

// Hastings moves a state to the candidate with probability min(1, π(y)q(y,x) / π(x)q(x,y)).
// Both proposals mix the same densities, so their ratio lies between the least and the
// greatest ratio of their weights, and most lanes are decided without a density.
func Hastings(state, candidate, trip, normals, lambda, scratch []Lane, beta float64, regions, d int) {
	x, y := points(state, candidate, d)
	needRegional(trip, lambda, regions)
	need(normals, (regions+1)*NormalRows(d))
	need(scratch, d)
	u, here, there := candidate[ThresholdRow], trip[HereRow], trip[ThereRow]
	odds := exp(candidate[LogDensityRow] - state[LogDensityRow])
	mayAccept, mayReject := u < odds, u >= odds
	for j := range regions {
		margin := odds*weightIn(there, j, lambda, regions) - u*weightIn(here, j, lambda, regions)
		mayAccept, mayReject = mayAccept || margin > 0, mayReject || margin < 0
	}
	if mayAccept && mayReject {
		factor, top := stepDensity(x, y, nth(normals, regions, d), scratch)
		forth, back := beta*factor, beta*factor
		for j := range regions {
			factor, power := stepDensity(x, y, nth(normals, j, d), scratch)
			newTop, rescale, term := raise(top, power)
			term *= (1 - beta) * factor
			forth = math.FMA(term, weightIn(here, j, lambda, regions), forth*rescale)
			back = math.FMA(term, weightIn(there, j, lambda, regions), back*rescale)
			top = newTop
		}
		odds *= back / forth
	}
	accept(state, candidate, u < odds, d)
}

// stepDensity returns the density of the step from x to y, up to a constant, as
// factor·exp(power). In this form it needs no logarithm.
func stepDensity(x, y, normal, scratch []float64) (factor, power float64) {
	mantissa, exponent := sharpness(normal, len(x))
	return math.Sqrt(mantissa), math.FMA(-0.5, distance(y, x, normal, scratch, 1), exponent*(math.Ln2/2))
}

// Reweigh counts a trip's jump, from region i with normal j. The pair keeps its number
// of tries and its mean squared jump d_ij, and lambda_ij becomes d_ij / Σ_j d_ij, or
// 1/regions where that sum is 0. As [Settle] does, it marks the region that the trip ends in.
func Reweigh(lambda, tries, meanJumps, within, trip []Lane, accepted, jump Lane) {
	regions := len(within)
	needRegional(trip, lambda, regions)
	need(tries, regions*regions)
	need(meanJumps, regions*regions)
	here, proposer := trip[HereRow], trip[ProposerRow]
	Settle(within, pick(accepted > 0, trip[ThereRow], here))
	pair := pick(proposer < float64(regions), math.FMA(here, float64(regions), proposer), -1)
	n := 1.0
	for at, before := range tries {
		hit := pair == float64(at)
		tries[at] = before + indicator(hit)
		n += pick(hit, before, 0)
	}
	share := 1 / n
	for i := range regions {
		sum := 0.0
		for at := i * regions; at < (i+1)*regions; at++ {
			mean := meanJumps[at]
			mean = math.FMA(pick(pair == float64(at), share, 0), jump-mean, mean)
			meanJumps[at] = mean
			sum += mean
		}
		inverse, jumped := 1/sum, sum >= smallestNormal
		for at := i * regions; at < (i+1)*regions; at++ {
			lambda[at] = pick(jumped, meanJumps[at]*inverse, 1/float64(regions))
		}
	}
}

// Settle sets the region's row of within to 1, and the others to 0.
func Settle(within []Lane, region Lane) {
	for k := range within {
		within[k] = indicator(region == float64(k))
	}
}
