package description

import "math"

// These kernels make the moves of the default sampler. The numbers in brackets are
// those of the equations in docs/default-sampler-method.md.
//
// A proposal mixture g (2) has two components for each of its normals N(μ, S).
// Component 2k is normal k itself. Component 2k+1 is a Student t, written as the scale
// mixture N(μ, s·S) with s = tSpread/χ²(TDegrees).
const (
	// TDegrees is few enough to cover exponential tails and funnels, and even,
	// so that a χ² is the log of a product of uniforms.
	TDegrees = 4
	// tSpread gives a t component four times the covariance of its normal.
	tSpread = 8
)

// A move is a record of the auxiliary variables of one proposal.
const (
	// LocalRow is 1 for a local move and 0 for a jump.
	LocalRow = iota
	// The next rows hold the components of x and y, and the normal that y's component belongs to.
	FromComponentRow
	ToComponentRow
	ToNormalRow
	// Uniform draws choose x's component, the arc to y's, and the offset at which the arc begins. Two more give y's scale.
	FromUniformRow
	ArcUniformRow
	OffsetUniformRow
	ScaleUniformRow
	_
	// ChiRow is the first of TDegrees + d standard normals, which give x's scale.
	ChiRow
)

// MoveRows is the length of a move's record in d dimensions.
func MoveRows(d int) int { return ChiRow + TDegrees + d }

// MixtureWeights sets the weights of the components of g (2), and the logs of their
// normalising constants, with the weights but without (2π)^(-d/2). The last normal is the
// defensive one, which has only a t component. The others put the share tShare of their
// weight in theirs. logGamma is ln Γ((TDegrees + d)/2).
func MixtureWeights(weights, logConstants, normals []Lane, tShare Lane, defensiveWeight, logGamma float64, count, d int) {
	need(weights, 2*count)
	need(logConstants, 2*count)
	need(normals, count*NormalRows(d))
	tOverNormal := math.FMA(-0.5*float64(d), log(held(tSpread/2)), logGamma)
	for k := range count {
		normal := nth(normals, k, d)
		weight, share := (1-defensiveWeight)*normal[WeightRow], tShare
		if k == count-1 {
			weight, share = defensiveWeight, 1
		}
		weights[2*k], weights[2*k+1] = weight*(1-share), weight*share
		constant := logConstant(normal, d)
		logConstants[2*k], logConstants[2*k+1] = constant+log(weights[2*k]), constant+tOverNormal+log(weights[2*k+1])
	}
}

// MixtureLogDensity sets dst to ln g(x) + ½ d·ln 2π (2), and gives the components'
// responsibilities for x (3). Residuals gets L⁻¹(x - μ) for each normal.
func MixtureLogDensity(dst *Lane, responsibilities, residuals, x, normals, logConstants []Lane, count int) {
	d := len(x)
	need(responsibilities, 2*count)
	need(residuals, count*d)
	need(normals, count*NormalRows(d))
	need(logConstants, 2*count)
	logs := responsibilities
	for k := range count {
		normal := nth(normals, k, d)
		q := distance(x, normal[MeanRow:], normal, residuals[k*d:], 1)
		logs[2*k] = math.FMA(-0.5, q, logConstants[2*k])
		logs[2*k+1] = math.FMA(-0.5*float64(TDegrees+d), log(math.FMA(q, 1.0/tSpread, 1)), logConstants[2*k+1])
	}
	*dst = softmax(logs)
}

// softmax turns logs into probabilities that sum to 1, and returns their log-sum-exp.
func softmax(logs []float64) float64 {
	top := math.Inf(-1)
	for _, v := range logs {
		top = greater(v, top)
	}
	sum := 0.0
	for i, v := range logs {
		// The cut keeps subnormal numbers out of whatever the probabilities multiply.
		logs[i] = pick(v-top > -200, exp(v-top), 0)
		sum += logs[i]
	}
	inverse := 1 / sum
	for i := range logs {
		logs[i] *= inverse
	}
	return top + log(sum)
}

// ChooseComponents makes the move local if the uniform u is below localShare. It draws
// the component of x from the responsibilities (3), and that of y: the same one for a
// local move. For a jump (4), the components lie round a circle, each as long as its
// weight, and the move goes between a quarter and three quarters of the way round. That is
// symmetric, so it keeps the weights, and it changes component more often than an independent draw would.
func ChooseComponents(move, responsibilities, weights []Lane, u, localShare Lane, d int) {
	need(move, MoveRows(d))
	need(weights, len(responsibilities))
	local := u < localShare
	from := categorical(move[FromUniformRow], responsibilities)
	position, offset := math.FMA(0.5, move[ArcUniformRow], 0.25), move[OffsetUniformRow]
	for j, weight := range weights {
		position = math.FMA(weight, pick(float64(j) == from, offset, indicator(float64(j) < from)), position)
	}
	to := pick(local, from, categorical(position-math.Floor(position), weights))
	move[LocalRow], move[FromComponentRow], move[ToComponentRow], move[ToNormalRow] = indicator(local), from, to, math.Floor(0.5*to)
}

// categorical turns a uniform u into an index with the given probabilities, by inversion.
func categorical(u float64, probabilities []float64) float64 {
	index, cumulative := 0.0, 0.0
	for _, p := range probabilities[:len(probabilities)-1] {
		cumulative += p
		index += indicator(u >= cumulative)
	}
	return index
}

// PCN prepares a preconditioned Crank-Nicolson proposal (6), which a [Walk] from centre
// by z, with the move's normal, completes. It takes standard normals in z, and x as its
// residuals. A local move has the correlation √(1 - stepSize²), and a jump has -antithetic.
func PCN(centre, z, move, residuals, normals, scratch []Lane, stepSize Lane, antithetic float64, count int) {
	d := len(z)
	need(centre, d)
	need(move, MoveRows(d))
	need(residuals, count*d)
	need(normals, count*NormalRows(d))
	need(scratch, d)
	from, to := math.Floor(0.5*move[FromComponentRow]), move[ToNormalRow]
	// w = chol(S)⁻¹(x - μ) under x's normal, and centre is the mean of y's.
	w, squaredLength := scratch, 0.0
	for i := range z {
		residual, precision, mean := 0.0, 0.0, 0.0
		for k := range count {
			normal := nth(normals, k, d)
			residual = pick(from == float64(k), residuals[k*d+i], residual)
			precision = pick(from == float64(k), normal[MeanRow+d+i]*normal[DivisorRow], precision)
			mean = pick(to == float64(k), normal[MeanRow+i], mean)
		}
		centre[i], w[i] = mean, residual*math.Sqrt(precision)
		squaredLength = math.FMA(w[i], w[i], squaredLength)
	}
	scaleX, scaleY := mixingScales(move, from, squaredLength, d)
	local := move[LocalRow] > 0
	innovation := pick(local, stepSize*stepSize, math.FMA(-antithetic, antithetic, 1))
	ofW := math.Sqrt((1-innovation)*scaleY/scaleX) * pick(local, 1.0, -1.0)
	ofZ := math.Sqrt(innovation * scaleY)
	for i := range z {
		z[i] = math.FMA(ofW, w[i], ofZ*z[i])
	}
}

// mixingScales draws the scales s of x and y (5), which are 1 in a normal component. That
// of x is drawn given x. A local move keeps it, and a jump draws y's from its prior.
func mixingScales(move []float64, fromNormal, squaredLength float64, d int) (ofX, ofY float64) {
	chi := move[ChiRow:][:TDegrees+d]
	ofX = pick(move[FromComponentRow] > 2*fromNormal, (tSpread+squaredLength)/dot(chi, chi), 1)
	ofY = pick(move[ToComponentRow] > 2*move[ToNormalRow], -0.5*tSpread/logPositive(move[ScaleUniformRow]*move[ScaleUniformRow+1]), 1)
	return ofX, pick(move[LocalRow] > 0, ofX, ofY)
}

// HastingsRatio sets dst = π(y)g(x) / π(x)g(y) from the four log densities (7).
func HastingsRatio(dst *Lane, targetAtY, targetAtX, mixtureAtY, mixtureAtX Lane) {
	*dst = exp((targetAtY - targetAtX) - (mixtureAtY - mixtureAtX))
}

// ProposalLogDensity sets dst to about the log density with which y was drawn (8), from
// ln g(y). A local move draws from a region that is stepSize times as wide in each of d directions.
func ProposalLogDensity(dst *Lane, logMixture, local, stepSize Lane, d float64) {
	*dst = math.FMA(-d*local, log(stepSize), logMixture)
}

// RobbinsMonro learns from one move with the acceptance probability α (14). A jump moves
// jumpAcceptance towards α at the given rate. The j-th local move changes the log of
// stepSize by (α - goal)/√j, up to a step size of 1.
func RobbinsMonro(jumpAcceptance, stepSize, localMoves *Lane, local, ratio Lane, rate, goal float64) {
	alpha := acceptance(ratio)
	*jumpAcceptance = math.FMA((1-local)*rate, alpha-*jumpAcceptance, *jumpAcceptance)
	if local > 0 {
		*localMoves++
		*stepSize = lesser(*stepSize*exp((alpha-goal)/math.Sqrt(*localMoves)), 1)
	}
}
