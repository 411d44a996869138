package kernels

import "math"

// A regional proposal has a normal for each of its regions and then a global one.
// In region i it takes the global one with probability beta, and otherwise that of
// region j with probability lambda[i·regions + j].

// Choose turns the uniform u into the normal that a point in region here proposes from.
func Choose(choice *Lane, u, here Lane, lambda []Lane, beta float64, regions int) {
	often(regions, 2)
	need(lambda, regions*regions)
	chosen, passed := 0.0, beta
	for j := range regions - 1 {
		passed = math.FMA(1-beta, weightIn(here, j, lambda, regions), passed)
		chosen += indicator(u >= passed)
	}
	*choice = pick(u < beta, float64(regions), chosen)
}

// weightIn returns lambda for normal j in the given region.
func weightIn(region float64, j int, lambda []float64, regions int) float64 {
	weight := lambda[j]
	for i := 1; i < regions; i++ {
		weight = pick(region == float64(i), lambda[i*regions+j], weight)
	}
	return weight
}

// Hastings multiplies odds by q(y,x)/q(x,y), for x in region here and y in region
// there, in the lanes where that can change whether u is below them. Both
// proposals mix the same densities, so the ratio lies between the least and the
// greatest ratio of their weights, and most lanes are decided without a density.
func Hastings(odds *Lane, u, here, there Lane, x, y, normals, lambda, scratch []Lane, beta float64, regions int) {
	d := len(x)
	oftenSmall(d)
	often(regions, 2)
	need(y, d)
	need(normals, (regions+1)*NormalRows(d))
	need(lambda, regions*regions)
	need(scratch, d)
	mayAccept, mayReject := u < *odds, u >= *odds
	for j := range regions {
		margin := *odds*weightIn(there, j, lambda, regions) - u*weightIn(here, j, lambda, regions)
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
		*odds *= back / forth
	}
}

// stepDensity returns the density of the step from x to y, up to a constant, as
// factor·exp(power). In this form it needs no logarithm.
func stepDensity(x, y, normal, scratch []float64) (factor, power float64) {
	mantissa, exponent := sharpness(normal, len(x))
	return math.Sqrt(mantissa), math.FMA(-0.5, distance(y, x, normal, scratch, 1), exponent*(math.Ln2/2))
}

// Reweigh counts a jump that left region here with the normal that choice names.
// The pair (i, j) keeps its number of tries and its mean squared jump d_ij, and
// lambda_ij becomes d_ij / Σ_j d_ij, or 1/regions where that sum is 0.
func Reweigh(lambda, tries, meanJumps []Lane, here, choice, jump Lane, regions int) {
	often(regions, 2)
	need(lambda, regions*regions)
	need(tries, regions*regions)
	need(meanJumps, regions*regions)
	pair := pick(choice < float64(regions), math.FMA(here, float64(regions), choice), -1)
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
			mean := math.FMA(pick(pair == float64(at), share, 0), jump-meanJumps[at], meanJumps[at])
			meanJumps[at] = mean
			sum += mean
		}
		inverse := 1 / sum
		for at := i * regions; at < (i+1)*regions; at++ {
			lambda[at] = pick(sum >= smallestNormal, meanJumps[at]*inverse, 1/float64(regions))
		}
	}
}

// Settle sets the weight of the region that a chain ends its step in to 1, and the others' to 0.
func Settle(weights []Lane, here, there, accepted Lane) {
	region := pick(accepted > 0, there, here)
	for k := range weights {
		weights[k] = indicator(region == float64(k))
	}
}
