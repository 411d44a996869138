package samplers

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("rwm", "Random-walk Metropolis with a fixed normal proposal.", func() Algorithm { return &RWM{} })
}

// RWM is random-walk Metropolis: y ~ N(x, C), with C fixed.
type RWM struct {
	Covariance forward.Covariance `json:"covariance,omitzero" help:"The covariance of the (global) proposal at the start. Without it, the warm-up finds the scale."`
}

// Start implements [Algorithm].
func (a *RWM) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, 0, func(g *Guess) (*randomWalk, error) {
		if a.Covariance.Given() {
			// One copy for all lanes stays in the nearest cache.
			return newRandomWalk(b, g.Walk.Lane(0)), nil
		}
		return newRandomWalk(b, g.Walk), nil
	})
}

// A randomWalk makes Metropolis steps from one normal proposal.
type randomWalk struct {
	proposal *lanes.Normals
	y        *Candidate
}

func newRandomWalk(b *Block, proposal *lanes.Normals) *randomWalk {
	return &randomWalk{proposal, b.NewCandidate()}
}

func (s *randomWalk) Move(b *Block) {
	for _, c := range b.Chains {
		s.y.Draw(c)
		s.y.Walk(c.X, s.proposal)
		s.y.Weigh(b, c)
		s.y.Decide(c)
	}
}

func (*randomWalk) Adapt(*Block) {}

// Code has nothing to save, since the proposal is fixed.
func (*randomWalk) Code(*state.Coder) {}
