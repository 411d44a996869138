package samplers

import (
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
	"github.com/roadrunner/roadrunner/samplers/internal/reparam"
	"github.com/roadrunner/roadrunner/state"
)

// A Guess is what a sampler starts from, in the coordinates that the chains move in.
type Guess struct {
	// Walk is one normal: the proposal for a random walk.
	Walk *lanes.Normals
	// Mixture approximates the target, with weights that sum to 1, and Overall is one
	// normal with its covariance. Both are nil if a covariance was given.
	Mixture, Overall *lanes.Normals
	// Steps counts the steps, over all chains, that went into the guess.
	Steps int

	findings
}

// findings are what the search leaves beside its normals, for a sampler that asked for them.
type findings struct {
	// funnels are the maps in whose coordinates the normals lie.
	funnels reparam.Maps
	// modes holds each lane's, the heaviest first, in the chains' own coordinates.
	modes [][]modes.Mode
}

// Code implements [state.Value] for a guess of the warm-up.
func (g *Guess) Code(c *state.Coder) {
	c.Values(g.Walk, g.Mixture, g.Overall, g.funnels)
	c.Ints(&g.Steps)
	for lane := range g.modes {
		state.List(c, &g.modes[lane], (*modes.Mode).Code)
	}
}

// newGuess fits the walk to the mean of the components' covariances. One that spanned
// distant modes would hardly ever be accepted.
func newGuess(mixture *lanes.Normals, steps int, found findings) *Guess {
	d, width := mixture.Dimension, mixture.Width()
	weights := supportedWeights(mixture)
	mean, within := lanes.NewMat(d, width), lanes.NewMat(d*d, width)
	for k := range mixture.Count {
		addWeighted(mean, mixture.Mean(k), weights.Row(k))
		addWeighted(within, mixture.Covariance(k), weights.Row(k))
	}
	overall, offset, weighted := within.Clone(), lanes.NewMat(d, width), lanes.NewVec(width, 0)
	for k := range mixture.Count {
		lanes.Sub(offset.Flat(), mixture.Mean(k).Flat(), mean.Flat())
		for i := range d {
			lanes.Mul(weighted, offset.Row(i), weights.Row(k))
			addWeighted(overall.Slice(i*d, (i+1)*d), offset, weighted)
		}
	}
	return &Guess{walks(normalWith(within, d)), mixture, normalWith(overall, d), steps, found}
}

// supportedWeights returns the weights without the components that only leastWeight keeps alive.
// Those have no mass to be fitted to, and one that is far too wide would swamp the rest.
func supportedWeights(mixture *lanes.Normals) *lanes.Mat {
	weights, total := lanes.NewMat(mixture.Count, mixture.Width()), lanes.NewVec(mixture.Width(), 0)
	for k := range mixture.Count {
		lanes.Less(weights.Row(k), lanes.NewVec(len(total), 1.25*leastWeight), mixture.Weight(k))
		lanes.Mul(weights.Row(k), weights.Row(k), mixture.Weight(k))
		lanes.Add(total, total, weights.Row(k))
	}
	for k := range mixture.Count {
		lanes.Div(weights.Row(k), weights.Row(k), total)
	}
	return weights
}

func addWeighted(sum, x *lanes.Mat, weight lanes.Vec) {
	term := lanes.NewVec(len(weight), 0)
	for i := range sum.Rows() {
		lanes.Mul(term, x.Row(i), weight)
		lanes.Add(sum.Row(i), sum.Row(i), term)
	}
}

// normalWith returns a normal with a sum of covariances, which it overwrites.
func normalWith(covariance *lanes.Mat, d int) *lanes.Normals {
	// The variances grow by this share, so that rounding cannot make the sum singular.
	const ridge = 1e-12
	for i := range d {
		lanes.Affine(covariance.Row(i*d+i), covariance.Row(i*d+i), 1+ridge, 0)
	}
	normal := lanes.NewNormals(1, d, covariance.Width())
	// Only a lane that has run off can overflow here, and CheckProper reports that.
	_ = normal.SetCovariance(0, covariance)
	return normal
}

// walks returns the best proposals for random walks on the normals, with weights of 0.
func walks(normals *lanes.Normals) *lanes.Normals {
	proposals := normals.Clone()
	for k := range proposals.Count {
		clear(proposals.Weight(k))
		lanes.Affine(proposals.Divisor(k), proposals.Divisor(k), 1/OptimalScale(normals.Dimension), 0)
	}
	return proposals
}

// repeat returns count copies of one normal.
func repeat(normal *lanes.Normals, count int) *lanes.Normals {
	copies := lanes.NewNormals(count, normal.Dimension, normal.Width())
	for k := range count {
		copy(nth(copies, k).Flat(), normal.Flat())
	}
	return copies
}
