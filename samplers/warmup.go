package samplers

import (
	"cmp"
	"errors"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

var errRescaled = errors.New("is on the parameters' own scale, which the chains leave when a parameter has bounds and no covariance is given; give a covariance too, or leave this out")

func (b *Block) rescaled() bool { return b.Chart.Scale == forward.Unbounded && !b.Chart.Space.Free() }

// repeat returns count copies of one normal.
func repeat(normal *lanes.Normals, count int) *lanes.Normals {
	copies := lanes.NewNormals(count, normal.Dimension, normal.Width())
	for k := range count {
		copy(copies.Range(k, k+1).Flat(), normal.Flat())
	}
	return copies
}

// walks returns the best proposals for random walks on normals, with weights of 0.
func walks(normals *lanes.Normals) *lanes.Normals {
	proposals := normals.Clone()
	for k := range proposals.Count {
		clear(proposals.Weight(k))
		lanes.Affine(proposals.Divisor(k), proposals.Divisor(k), 1/optimalScale(normals.Dimension), 0)
	}
	return proposals
}

// A Guess is what the warm-up knows of the target, on the scale that the chains move on.
type Guess struct {
	// Mixture approximates the target, with weights that sum to 1.
	Mixture *lanes.Normals
	// Overall is one normal with the mixture's covariance, and Within one with the
	// mean of its components' covariances.
	Overall, Walk *lanes.Normals
	// Steps counts the steps, over all chains, that went into the guess.
	Steps int
}

// ridge is the share of each variance that is added to a sum of covariances, so
// that rounding cannot make it singular.
const ridge = 1e-12

func newGuess(mixture *lanes.Normals, steps int) *Guess {
	d, width := mixture.Dimension, mixture.Width()
	mean, within, term := lanes.NewMat(d, width), lanes.NewMat(d*d, width), lanes.NewVec(width, 0)
	for k := range mixture.Count {
		addWeighted(mean, mixture.Mean(k), mixture.Weight(k))
		addWeighted(within, mixture.Covariance(k), mixture.Weight(k))
	}
	overall, offset := within.Clone(), lanes.NewMat(d, width)
	for k := range mixture.Count {
		lanes.Sub(offset.Flat(), mixture.Mean(k).Flat(), mean.Flat())
		for i := range d {
			lanes.Mul(term, offset.Row(i), mixture.Weight(k))
			addWeighted(overall.Slice(i*d, (i+1)*d), offset, term)
		}
	}
	return &Guess{mixture, normalWith(overall, d), walks(normalWith(within, d)), steps}
}

func addWeighted(sum, x *lanes.Mat, weight lanes.Vec) {
	term := lanes.NewVec(len(weight), 0)
	for i := range sum.Rows() {
		lanes.Mul(term, x.Row(i), weight)
		lanes.Add(sum.Row(i), sum.Row(i), term)
	}
}

func normalWith(covariance *lanes.Mat, d int) *lanes.Normals {
	for i := range d {
		lanes.Affine(covariance.Row(i*d+i), covariance.Row(i*d+i), 1+ridge, 0)
	}
	normal := lanes.NewNormals(1, d, covariance.Width())
	// Only a lane that has run off can overflow here, and Failure reports that lane.
	_ = normal.SetCovariance(0, covariance)
	return normal
}

// WarmUp starts a sampler that was given no scale.
func Begin[S any](b *Block, covariance forward.Covariance, components int, start func(*Guess) (*S, error)) (*S, error) {
	if covariance.Given() {
		walk := lanes.NewNormals(1, b.Dimension, b.Width)
		if err := forward.SetCovariance(walk, 0, covariance); err != nil {
			return nil, setting.At("covariance", err)
		}
		return start(&Guess{Walk: walk})
	}
	components = cmp.Or(components, defaultComponents(b.Dimension))
	b.Unbind()
	guess := newGuess(b.searchModes(components), 0)
	if b.err != nil {
		return nil, b.err
	}
	s, err := start(guess)
	if err != nil {
		return nil, err
	}
	p := &pilot{handOver: func(g *Guess) {
		var fresh *S
		if fresh, b.err = start(g); b.err == nil {
			*s = *fresh
		}
	}}
	for end, r := int(float64(b.BurnIn)/kLast), 0; r < int(kRounds) && end >= 20; end, r = end/2, r+1 {
		p.ends = append(p.ends, end)
	}
	if len(p.ends) > 0 {
		p.adaptiveMixture, b.pilot = newAdaptiveMixture(b, guess, kPW), p
	}
	return s, nil
}

type pilot struct {
	*adaptiveMixture
	ends     []int
	handOver func(*Guess)
}

func (p *pilot) Adapt(b *Block) {
	p.adaptiveMixture.Adapt(b)
	if b.Iteration < p.ends[len(p.ends)-1] || b.err != nil {
		return
	}
	guess := newGuess(p.fit, p.steps)
	if p.ends = p.ends[:len(p.ends)-1]; len(p.ends) > 0 {
		p.adaptiveMixture = newAdaptiveMixture(b, guess, kPW)
		return
	}
	b.pilot = nil
	p.handOver(guess)
}
