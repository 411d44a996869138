package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// The numbers in brackets are those of the equations in docs/default-sampler-method.md.

const (
	// window is the most proposals that a refit uses. More gained nothing up to d = 50.
	window = 2048
	// Among m points, importance weights are truncated at √m (Ionides 2008). Beyond about manyDimensions that
	// limit falls as 1/d, down to leastTruncation: there, many good points teach more than the best few (9).
	manyDimensions, leastTruncation = 7, 2
	// leastWeight keeps a minor mode's component alive until it has been measured well (13).
	leastWeight = 0.02

	// These give the pseudo-counts of the old fit (11). All grow by one in every stepsPerPseudoCount
	// steps, so that adaptation diminishes. The weights have weightPseudoCount more, and the means meanPseudoCount·d.
	stepsPerPseudoCount, weightPseudoCount, meanPseudoCount = 250, 2, 0.3
	// The covariances have covariancePseudoCount·d more, so that a component moves before it
	// shrinks. The noise of the importance weights adds noisePseudoCount for each number that
	// is learnt from them: d for the scales, and d² for the correlations.
	covariancePseudoCount, noisePseudoCount = 4, 0.3
	// Correlations with which every jump is accepted have acceptedPseudoCount·d² more. In many
	// dimensions, those from the warm-up's Hessian are better than any that points can give.
	acceptedPseudoCount = 2

	// After totalVariationSteps, a new estimate of the total variation counts for half (10).
	totalVariationSteps = 10_000
)

// A refitter improves a mixture of normals q by steps of EM on the recent proposals y,
// accepted or not, which were drawn with the density g. It takes each step twice: with
// the importance weights b = π/g, which give the moments of the target, and with a = q/g,
// which would give back q but for the same sampling noise. Only the difference moves
// the fit, so the noise vanishes as q nears π.
type refitter struct {
	fit *lanes.Normals
	// totalVariation estimates the total variation distance between q and π.
	totalVariation lanes.Vec

	// seen counts the points. The last window of them are in a ring buffer, with ln g and ln π/g.
	seen            int
	points          []*lanes.Mat
	logG, logRatios *lanes.Mat

	// The rest is scratch space: each point's importance weights and responsibilities,
	// and the components' moments under a and then under b.
	a, b             *lanes.Mat
	responsibilities []*lanes.Mat
	moments          *Moments
}

func newRefitter(fit *lanes.Normals) *refitter {
	return &refitter{fit: fit, totalVariation: lanes.NewVec(fit.Width(), 0)}
}

// allocate waits for the first point, so that a sampler that never steps takes no room.
func (f *refitter) allocate() {
	count, d, width := f.fit.Count, f.fit.Dimension, f.fit.Width()
	rows := func(n int) *lanes.Mat { return lanes.NewMat(n, width) }
	f.logG, f.logRatios, f.a, f.b = rows(window), rows(window), rows(window), rows(window)
	f.moments = &Moments{Normals: lanes.NewNormals(2*count, d, width), weights: rows(2 * count), lostDegrees: make([]float64, 2*count), scale: 1, scratch: rows(2 * d)}
}

// add stores a proposal, in place of the oldest if the window is full.
func (f *refitter) add(y *lanes.Mat, logG, logTarget lanes.Vec) {
	if f.seen == 0 {
		f.allocate()
	}
	i := f.seen % window
	if f.seen++; i == len(f.points) {
		f.grow()
	}
	copy(f.points[i].Flat(), y.Flat())
	copy(f.logG.Row(i), logG)
	lanes.Sub(f.logRatios.Row(i), logTarget, logG)
}

// refit takes one step of EM.
func (f *refitter) refit(jumpAcceptance lanes.Vec) {
	noise := f.eStep()
	pseudoCounts := f.pseudoCounts(noise, jumpAcceptance)
	f.weightedMoments(pseudoCounts.Correlations)
	f.mStep(pseudoCounts)
}

// eStep sets the points' responsibilities and importance weights (9). It updates the
// estimate of the total variation, and returns the noise of b - a (10).
func (f *refitter) eStep() (noise lanes.Vec) {
	m, d, width := len(f.points), f.fit.Dimension, f.fit.Width()
	limit := max(math.Sqrt(float64(m)/(1+float64(d*d)/(manyDimensions*manyDimensions))), leastTruncation)
	logConstants, scratch, logWeight := lanes.NewMat(f.fit.Count, width), lanes.NewMat(d, width), lanes.NewVec(width, 0)
	kernel.LogConstants(logConstants, f.fit.Mat, d)
	for k := range f.fit.Count {
		lanes.Log(logWeight, f.fit.Weight(k))
		lanes.Add(logConstants.Row(k), logConstants.Row(k), logWeight)
	}
	for i, y := range f.points {
		kernel.EStep(f.responsibilities[i], f.a.Row(i), y, f.logG.Row(i), f.fit.Mat, logConstants, scratch, limit)
	}
	latest, noise := lanes.NewVec(width, 0), lanes.NewVec(width, 0)
	kernel.TruncatedWeights(f.b.Slice(0, m), latest, noise, f.a.Slice(0, m), f.logRatios.Slice(0, m), limit)
	for lane := range latest {
		f.totalVariation[lane] += (latest[lane] - f.totalVariation[lane]) / (1 + float64(f.seen)/totalVariationSteps)
	}
	return noise
}

// pseudoCounts returns how many points the old fit counts for (11). That is more
// when the importance weights are noisy, and when jumps are often accepted.
func (f *refitter) pseudoCounts(noise, jumpAcceptance lanes.Vec) kernel.PseudoCounts {
	d, age := float64(f.fit.Dimension), float64(f.seen)/stepsPerPseudoCount
	n := kernel.NewPseudoCounts(len(noise))
	n.Weight.Fill(weightPseudoCount + age)
	n.Mean.Fill(math.FMA(meanPseudoCount, d, age))
	lanes.Affine(n.Scale, noise, noisePseudoCount*d, math.FMA(covariancePseudoCount, d, age))
	lanes.Affine(n.Correlations, noise, noisePseudoCount*d*d, math.FMA(covariancePseudoCount, d, age))
	lanes.MulAdd(n.Correlations, jumpAcceptance, lanes.NewVec(len(noise), acceptedPseudoCount*d*d), n.Correlations)
	return n
}

// weightedMoments adds the points to two copies of each component, one with the weights a and one with b (12).
func (f *refitter) weightedMoments(pseudoCount lanes.Vec) {
	for k := range f.moments.Count {
		copy(nth(f.moments.Normals, k).Flat(), nth(f.fit, k%f.fit.Count).Flat())
		kernel.SetPseudoCount(nth(f.moments.Normals, k), pseudoCount, f.fit.Dimension)
	}
	for i, y := range f.points {
		kernel.ScaleResponsibilities(f.moments.weights, f.responsibilities[i], f.a.Row(i), f.b.Row(i))
		f.moments.Add(y)
	}
}

// mStep changes each component in the way that turns its moments under a into those under b (13).
func (f *refitter) mStep(pseudoCounts kernel.PseudoCounts) {
	count, d, width := f.fit.Count, f.fit.Dimension, f.fit.Width()
	total, scratch := lanes.NewVec(width, 0), lanes.NewMat(d, width)
	for k := range count {
		underA, underB := nth(f.moments.Normals, k), nth(f.moments.Normals, count+k)
		kernel.MStep(nth(f.fit, k), underA, underB, pseudoCounts.Record, scratch, leastWeight, d)
		lanes.Add(total, total, f.fit.Weight(k))
	}
	for k := range count {
		lanes.Div(f.fit.Weight(k), f.fit.Weight(k), total)
	}
}

// nth returns the record of normal k. It shares the normals' memory.
func nth(normals *lanes.Normals, k int) *lanes.Mat { return normals.Range(k, k+1).Mat }

// grow makes room for one more point.
func (f *refitter) grow() {
	f.points = append(f.points, lanes.NewMat(f.fit.Dimension, f.fit.Width()))
	f.responsibilities = append(f.responsibilities, lanes.NewMat(f.fit.Count, f.fit.Width()))
}

func (f *refitter) Code(c *state.Coder) {
	c.Values(f.totalVariation)
	if c.Ints(&f.seen); f.seen == 0 {
		return
	}
	held := min(f.seen, window)
	if c.Restoring() {
		f.allocate()
		for range held {
			f.grow()
		}
	}
	c.Values(f.logG.Slice(0, held), f.logRatios.Slice(0, held))
	for _, y := range f.points {
		c.Values(y)
	}
}
