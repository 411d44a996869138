package kernels

import "math"

// A blend is a mixture with two parts for each of its normals N(μ, S). Part 2k is
// normal k itself. Part 2k+1 is heavy: N(μ, s·S) with s = heavySpread/χ²(HeavyFreedom),
// which is a Student t.
const (
	// HeavyFreedom is few enough to cover exponential tails and funnels, and even,
	// so that a χ² is the log of a product of uniforms.
	HeavyFreedom = 4
	// BlendUniforms is how many uniforms a move on a blend takes.
	BlendUniforms = 5
)

// Apportion sets the weights of a blend's parts, and their log densities at their
// means, less ½ d·ln 2π. The last normal has only a heavy part, of weight defence.
// The others share the rest by their own weights, and put the share heavy of it in
// their heavy parts. logGamma is ln Γ((HeavyFreedom + d)/2).
func Apportion(weights, heights, normals []Lane, defence float64, heavy Lane, logGamma, heavySpread float64, count, d int) {
	need(weights, 2*count)
	need(heights, 2*count)
	need(normals, count*NormalRows(d))
	lift := math.FMA(-0.5*float64(d), log(heavySpread/2), logGamma)
	for k := range count {
		normal := nth(normals, k, d)
		weight, share := (1-defence)*normal[WeightRow], heavy
		if k == count-1 {
			weight, share = defence, 1
		}
		weights[2*k], weights[2*k+1] = weight*(1-share), weight*share
		top := height(normal, d)
		heights[2*k], heights[2*k+1] = top+log(weights[2*k]), top+lift+log(weights[2*k+1])
	}
}

// Survey sets logDensity to a blend's at x, less ½ d·ln 2π, and shares to each
// part's share of it. Residuals gets L⁻¹(x - μ) for each normal.
func Survey(logDensity *Lane, shares, residuals, x, normals, heights []Lane, heavySpread float64, count int) {
	d := len(x)
	need(shares, 2*count)
	need(residuals, count*d)
	need(normals, count*NormalRows(d))
	need(heights, 2*count)
	for k := range count {
		normal := nth(normals, k, d)
		q := distance(x, normal[MeanRow:], normal, residuals[k*d:], 1)
		shares[2*k] = math.FMA(-0.5, q, heights[2*k])
		shares[2*k+1] = math.FMA(-0.5*float64(HeavyFreedom+d), log(math.FMA(q, 1/heavySpread, 1)), heights[2*k+1])
	}
	*logDensity = normalise(shares)
}

// normalise turns logs into shares that sum to 1, and returns the log of their sum.
func normalise(logs []float64) float64 {
	top := math.Inf(-1)
	for _, v := range logs {
		top = greater(v, top)
	}
	sum := 0.0
	for i, v := range logs {
		// The cut keeps subnormal numbers out of whatever the shares multiply.
		logs[i] = pick(v-top > -200, exp(v-top), 0)
		sum += logs[i]
	}
	inverse := 1 / sum
	for i := range logs {
		logs[i] *= inverse
	}
	return top + log(sum)
}

// ChooseParts draws the part that x came from, given the parts' shares at x, and
// the part that y will come from: the same one for a local move. For a jump, the
// parts lie round a circle, each as long as its weight, and the move goes between a
// quarter and three quarters of the way round. That is symmetric, so it keeps the
// weights, and it changes part more often than an independent draw would.
func ChooseParts(from, to *Lane, local Lane, shares, weights, u []Lane) {
	need(weights, len(shares))
	need(u, BlendUniforms)
	origin := locate(u[0], shares)
	position := math.FMA(0.5, u[1], 0.25)
	for j, weight := range weights {
		position = math.FMA(weight, pick(float64(j) == origin, u[2], indicator(float64(j) < origin)), position)
	}
	*from, *to = origin, pick(local > 0, origin, locate(position-math.Floor(position), weights))
}

// locate returns the part of (0, 1) that u lies in, given the parts' lengths.
func locate(u float64, lengths []float64) float64 {
	part, passed := 0.0, 0.0
	for _, length := range lengths[:len(lengths)-1] {
		passed += length
		part += indicator(u >= passed)
	}
	return part
}

// Carry prepares the Walk from centre, by z, with the normal that choice names, that
// takes x from one part to another. It writes x as μ + √s·chol(S)·w in its own part,
// drawing s given x, and takes y from ρw + √(1-ρ²)·z in the other. A local move
// keeps s and has √(1-ρ²) = step; a jump draws s afresh and has ρ = recoil.
// Both z and chi hold standard normals.
func Carry(centre, z []Lane, choice *Lane, from, to, local, step Lane, residuals, normals, chi, u, scratch []Lane, recoil, heavySpread float64, count int) {
	d := len(z)
	need(centre, d)
	need(residuals, count*d)
	need(normals, count*NormalRows(d))
	need(chi, HeavyFreedom+d)
	need(u, BlendUniforms)
	need(scratch, d)
	origin, destination := math.Floor(0.5*from), math.Floor(0.5*to)
	w, q := scratch, 0.0
	for i := range z {
		residual, precision, mean := 0.0, 0.0, 0.0
		for k := range count {
			normal := nth(normals, k, d)
			residual = pick(origin == float64(k), residuals[k*d+i], residual)
			precision = pick(origin == float64(k), normal[MeanRow+d+i]*normal[DivisorRow], precision)
			mean = pick(destination == float64(k), normal[MeanRow+i], mean)
		}
		centre[i], w[i] = mean, residual*math.Sqrt(precision)
		q = math.FMA(w[i], w[i], q)
	}
	before := pick(from > 2*origin, (heavySpread+q)/dot(chi, chi), 1)
	after := pick(to > 2*destination, -0.5*heavySpread/logPositive(u[3]*u[4]), 1)
	after = pick(local > 0, before, after)
	fresh := pick(local > 0, step*step, math.FMA(-recoil, recoil, 1))
	kept := math.Sqrt((1-fresh)*after/before) * pick(local > 0, 1.0, -1.0)
	added := math.Sqrt(fresh * after)
	for i := range z {
		z[i] = math.FMA(kept, w[i], added*z[i])
	}
	*choice = destination
}

// CorrectedOdds sets dst = π(y)g(x) / π(x)g(y) from the four log densities.
func CorrectedOdds(dst *Lane, targetAtY, targetAtX, proposalAtY, proposalAtX Lane) {
	*dst = exp((targetAtY - targetAtX) - (proposalAtY - proposalAtX))
}

// CopyWhere copies src to dst in the lanes where flag is 1.
func CopyWhere(dst, src []Lane, flag Lane) {
	need(src, len(dst))
	if some(flag > 0) {
		for i := range dst {
			dst[i] = pick(flag > 0, src[i], dst[i])
		}
	}
}

// chance is the probability of accepting at the given odds.
func chance(odds float64) float64 { return pick(odds > 0, lesser(odds, 1), 0) }

// Pace learns from one move on a blend. A jump moves the mean chance of jumps
// towards its own, at the given rate. The j-th local move changes the log of step
// by (chance - goal)/√j, up to a step of 1.
func Pace(jumpChance, step, localMoves *Lane, local, odds Lane, rate, goal float64) {
	alpha := chance(odds)
	*jumpChance = math.FMA((1-local)*rate, alpha-*jumpChance, *jumpChance)
	if local > 0 {
		*localMoves++
		*step = lesser(*step*exp((alpha-goal)/math.Sqrt(*localMoves)), 1)
	}
}

// Drawn sets dst to about the log density with which y was drawn, from the blend's
// there. A local move draws from a region that is step times as wide in each of d directions.
func Drawn(dst *Lane, logDensity, local, step Lane, d float64) {
	*dst = math.FMA(-d*local, log(step), logDensity)
}
