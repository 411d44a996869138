package main

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// Box is the sampler's settings, as an experiment file gives them.
type Box struct {
	Reach float64 `json:"reach" help:"The longest step in each coordinate."`
}

// Start returns the sampler for one block of replicates.
func (a *Box) Start(b *samplers.Block) (samplers.Sampler, error) {
	if a.Reach <= 0 {
		return nil, forward.Errorf("reach", "is %g; give a length above 0", a.Reach)
	}
	return &box{a.Reach, b.NewCandidate()}, nil
}

type box struct {
	reach float64
	y     *samplers.Candidate
}

// Move proposes y = x + U(-reach, reach)ᵈ, in all lanes at once.
func (s *box) Move(b *samplers.Block) {
	y := s.y.Y.Flat()
	for _, chain := range b.Chains {
		s.y.Draw(chain)
		chain.Random.Uniforms(s.y.Y)
		lanes.Affine(y, y, 2*s.reach, -s.reach)
		lanes.Add(y, y, chain.X.Flat())
		s.y.Weigh(b, chain)
		s.y.Decide(chain)
	}
}

// Adapt has nothing to learn.
func (*box) Adapt(*samplers.Block) {}

// Code has no state to list. Having the method is what lets the chains be resumed.
func (*box) Code(*state.Coder) {}
