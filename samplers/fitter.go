package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// memory is the most points that a fit rests on. More gained nothing up to d = 50.
	memory = 2048
	// No weight exceeds √m among m points (Ionides 2008). Beyond about manyDimensions the
	// limit falls as 1/d, down to leastLimit: there, many good points teach more than the best few.
	manyDimensions, leastLimit = 7, 2
	// leastWeight keeps a minor mode's component alive until it has been measured well.
	leastWeight = 0.02

	// The old fit counts for one point in every stepsPerAnchor steps, so its changes
	// die away. Its weights count for weightAnchor more, and its means for meanAnchor·d.
	stepsPerAnchor, weightAnchor, meanAnchor = 250, 2, 0.3
	// Its covariances count for covarianceAnchor·d more, so that a component moves
	// before it shrinks. The weights' noise adds noiseAnchor for each number that is
	// learnt from them: d for the scales, and d² for the correlations.
	covarianceAnchor, noiseAnchor = 4, 0.3
	// Correlations with which every jump succeeds count for provenAnchor·d² more. In many
	// dimensions, those from the warm-up's differences are better than any that points can give.
	provenAnchor = 2

	// After misfitSteps, a new measure of the misfit counts for half.
	misfitSteps = 10_000
)

// A fitter improves a mixture of normals q by steps of EM on the recent proposals y,
// accepted or not, which were drawn with the density g. It takes each step twice:
// with the weights b = π/g, which give the moments of the target, and with a = q/g,
// which would give back q but for the same sampling noise. Only the difference moves
// the fit, so the noise vanishes as q nears π.
type fitter struct {
	fit *lanes.Normals
	// misfit estimates the total variation distance between q and π.
	misfit lanes.Vec

	// seen counts the points. The last of them are in a ring, with ln g and ln π/g.
	seen            int
	points          []*lanes.Mat
	logG, logRatios *lanes.Mat

	// The rest is room for a refit: each point's weights and its components' shares,
	// and the components' moments under a and then under b.
	a, b    *lanes.Mat
	shares  []*lanes.Mat
	moments *moments
}

func newFitter(fit *lanes.Normals) *fitter {
	return &fitter{fit: fit, misfit: lanes.NewVec(fit.Width(), 0)}
}

// allocate waits for the first point, so that a sampler that never steps takes no room.
func (f *fitter) allocate() {
	count, d, width := f.fit.Count, f.fit.Dimension, f.fit.Width()
	rows := func(n int) *lanes.Mat { return lanes.NewMat(n, width) }
	f.logG, f.logRatios, f.a, f.b = rows(memory), rows(memory), rows(memory), rows(memory)
	f.moments = &moments{Normals: lanes.NewNormals(2*count, d, width), weights: rows(2 * count), lost: make([]float64, 2*count), scale: 1, scratch: rows(2 * d)}
}

func (f *fitter) remember(y *lanes.Mat, logG, logTarget lanes.Vec) {
	if f.seen == 0 {
		f.allocate()
	}
	i := f.seen % memory
	if f.seen++; i == len(f.points) {
		f.points, f.shares = append(f.points, y.Clone()), append(f.shares, lanes.NewMat(f.fit.Count, len(logG)))
	}
	copy(f.points[i].Flat(), y.Flat())
	copy(f.logG.Row(i), logG)
	lanes.Sub(f.logRatios.Row(i), logTarget, logG)
}

func (f *fitter) refit(jumpChance lanes.Vec) {
	count, d, width := f.fit.Count, float64(f.fit.Dimension), f.fit.Width()
	// 1. Weigh the points, and see how noisy b - a is.
	noise := f.weigh()
	// 2. The noisier it is, and the more often jumps succeed, the more points the old fit counts for.
	age := float64(f.seen) / stepsPerAnchor
	scaleAnchor, anchor := lanes.NewVec(width, 0), lanes.NewVec(width, 0)
	lanes.Affine(scaleAnchor, noise, noiseAnchor*d, math.FMA(covarianceAnchor, d, age))
	lanes.Affine(anchor, noise, noiseAnchor*d*d, math.FMA(covarianceAnchor, d, age))
	lanes.MulAdd(anchor, jumpChance, lanes.NewVec(width, provenAnchor*d*d), anchor)
	// 3. Add the points to two copies of each component, one under a and one under b.
	for k := range 2 * count {
		copy(nth(f.moments.Normals, k).Flat(), nth(f.fit, k%count).Flat())
		lanes.Anchor(nth(f.moments.Normals, k), anchor, f.fit.Dimension)
	}
	for i, y := range f.points {
		lanes.Split(f.moments.weights, f.shares[i], f.a.Row(i), f.b.Row(i))
		f.moments.add(y)
	}
	// 4. Change each component in the way that turns the one into the other.
	total, scratch := lanes.NewVec(width, 0), lanes.NewMat(f.fit.Dimension, width)
	for k := range count {
		underA, underB := nth(f.moments.Normals, k), nth(f.moments.Normals, count+k)
		lanes.Transport(nth(f.fit, k), underA, underB, scratch, anchor, scaleAnchor, math.FMA(meanAnchor, d, age), weightAnchor+age, leastWeight, f.fit.Dimension)
		lanes.Add(total, total, f.fit.Weight(k))
	}
	for k := range count {
		lanes.Div(f.fit.Weight(k), f.fit.Weight(k), total)
	}
}

// weigh sets the points' shares and weights, updates the misfit, and returns Σ(b-a)²/Σa.
func (f *fitter) weigh() (noise lanes.Vec) {
	m, d, width := len(f.points), f.fit.Dimension, f.fit.Width()
	limit := max(math.Sqrt(float64(m)/(1+float64(d*d)/(manyDimensions*manyDimensions))), leastLimit)
	heights, scratch, logWeight := lanes.NewMat(f.fit.Count, width), lanes.NewMat(d, width), lanes.NewVec(width, 0)
	lanes.Heights(heights, f.fit.Mat, d)
	for k := range f.fit.Count {
		lanes.Log(logWeight, f.fit.Weight(k))
		lanes.Add(heights.Row(k), heights.Row(k), logWeight)
	}
	for i, y := range f.points {
		lanes.Attribute(f.shares[i], f.a.Row(i), y, f.logG.Row(i), f.fit.Mat, heights, scratch, limit)
	}
	distance, noise := lanes.NewVec(width, 0), lanes.NewVec(width, 0)
	lanes.Level(f.b.Slice(0, m), distance, noise, f.a.Slice(0, m), f.logRatios.Slice(0, m), limit)
	for lane := range distance {
		f.misfit[lane] += (distance[lane] - f.misfit[lane]) / (1 + float64(f.seen)/misfitSteps)
	}
	return noise
}

// nth returns the record of normal k. It shares the normals' memory.
func nth(normals *lanes.Normals, k int) *lanes.Mat { return normals.Range(k, k+1).Mat }
