package description

import "math"

// A regional proposal has a normal for each of its regions and then a global one.
// In region i it takes the global one with probability beta, and otherwise that of
// region j with probability lambda[i·regions + j].

// A transition is a record of the regions of a step's x and y, and of the normal that proposed it.
const (
	FromRegionRow = iota
	ToRegionRow
	ProposerRow
	TransitionRows
)

func needRegional(transition, lambda []float64, regions int) {
	often(regions, 2)
	need(transition, TransitionRows)
	need(lambda, regions*regions)
}

// weightIn returns lambda for normal j in the given region.
func weightIn(region float64, j int, lambda []float64, regions int) float64 {
	return chosen(lambda[j:], region, regions, regions)
}

// ProposeRegional draws a candidate's point y ~ q(x, ·) from its choice and its normals,
// given the region of x.
func ProposeRegional(candidate, transition, state, normals, lambda []Lane, beta float64, regions, d int) {
	x, y := points(state, candidate, d)
	needRegional(transition, lambda, regions)
	u, from := candidate[ChoiceRow], transition[FromRegionRow]
	local, passed := 0.0, beta
	for j := range regions - 1 {
		passed = math.FMA(1-beta, weightIn(from, j, lambda, regions), passed)
		local += indicator(u >= passed)
	}
	proposer := pick(u < beta, float64(regions), local)
	transition[ProposerRow] = proposer
	walk(y, x, candidate[ProposedRow+d:], normals, proposer, regions+1)
}

// ProposeBetweenPlanes is [ProposeRegional] between planes, which give it the regions of x and y.
func ProposeBetweenPlanes(candidate, transition, state, normals, lambda, planes []Lane, beta float64, regions, d int) {
	x, y := points(state, candidate, d)
	transition[FromRegionRow] = regionOf(x, planes, regions)
	ProposeRegional(candidate, transition, state, normals, lambda, beta, regions, d)
	transition[ToRegionRow] = regionOf(y, planes, regions)
}

// AcceptRegional moves a state to the candidate with probability min(1, π(y)q(y,x) / π(x)q(x,y)).
// Both proposals mix the same densities, so their ratio lies between the least and the
// greatest ratio of their weights, and most lanes are decided without a density.
func AcceptRegional(state, candidate, transition, normals, lambda, scratch []Lane, beta float64, regions, d int) {
	x, y := points(state, candidate, d)
	needRegional(transition, lambda, regions)
	need(normals, (regions+1)*NormalRows(d))
	need(scratch, d)
	u, from, to := candidate[ThresholdRow], transition[FromRegionRow], transition[ToRegionRow]
	ratio := exp(candidate[LogDensityRow] - state[LogDensityRow])
	mayAccept, mayReject := u < ratio, u >= ratio
	for j := range regions {
		margin := ratio*weightIn(to, j, lambda, regions) - u*weightIn(from, j, lambda, regions)
		mayAccept, mayReject = mayAccept || margin > 0, mayReject || margin < 0
	}
	if mayAccept && mayReject {
		factor, top := stepDensity(x, y, nth(normals, regions, d), scratch)
		forth, back := beta*factor, beta*factor
		for j := range regions {
			factor, power := stepDensity(x, y, nth(normals, j, d), scratch)
			newTop, rescale, term := raise(top, power)
			term *= (1 - beta) * factor
			forth = math.FMA(term, weightIn(from, j, lambda, regions), forth*rescale)
			back = math.FMA(term, weightIn(to, j, lambda, regions), back*rescale)
			top = newTop
		}
		ratio *= back / forth
	}
	accept(state, candidate, u < ratio, d)
}

// stepDensity returns the density of the step from x to y, up to a constant, as
// factor·exp(power). In this form it needs no logarithm.
func stepDensity(x, y, normal, scratch []float64) (factor, power float64) {
	mantissa, exponent := precisionDeterminant(normal, len(x))
	return math.Sqrt(mantissa), math.FMA(-0.5, distance(y, x, normal, scratch, 1), exponent*(math.Ln2/2))
}

// UpdateMixingWeights counts a transition's jump, from region i with normal j. The pair keeps its number
// of tries and its mean squared jump d_ij, and lambda_ij becomes d_ij / Σ_j d_ij, or
// 1/regions where that sum is 0. As [OneHot] does, it marks the region that the transition ends in.
func UpdateMixingWeights(lambda, tries, meanJumps, within, transition []Lane, accepted, jump Lane) {
	regions := len(within)
	needRegional(transition, lambda, regions)
	need(tries, regions*regions)
	need(meanJumps, regions*regions)
	from, proposer := transition[FromRegionRow], transition[ProposerRow]
	OneHot(within, pick(accepted > 0, transition[ToRegionRow], from))
	pair := pick(proposer < float64(regions), math.FMA(from, float64(regions), proposer), -1)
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

// OneHot sets the region's row of within to 1, and the others to 0.
func OneHot(within []Lane, region Lane) {
	for k := range within {
		within[k] = indicator(region == float64(k))
	}
}
