package samplers

import (
	"errors"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("rwm", "Random-walk Metropolis with a fixed normal proposal.", func() Algorithm { return &RWM{} })
}

// RWM is random-walk Metropolis: y ~ N(x, C), with C fixed.
type RWM struct {
	Covariance forward.Covariance `json:"covariance,omitzero" help:"The covariance of the (global) proposal at the start."`
}

// Start implements [Algorithm].
func (a *RWM) Start(b *Block) (Sampler, error) {
	proposal, err := a.proposals(b, 1)
	return newRandomWalk(b, proposal), err
}

// proposals returns count normals with the initial covariance.
func (a *RWM) proposals(b *Block, count int) (*lanes.Normals, error) {
	if !a.Covariance.Given() {
		return nil, setting.At("covariance", errors.New("is missing; give the covariance of the proposal, such as `covariance: 1`"))
	}
	normals := lanes.NewNormals(count, b.Dimension, b.Width)
	for k := range count {
		if err := forward.SetCovariance(normals, k, a.Covariance); err != nil {
			return nil, setting.At("covariance", err)
		}
	}
	return normals, nil
}

// A randomWalk makes Metropolis steps from one normal proposal.
type randomWalk struct {
	proposal *lanes.Normals
	y        *Candidate
	// only is 0 in every lane: the choice among one normal.
	only lanes.Vec
}

func newRandomWalk(b *Block, proposal *lanes.Normals) *randomWalk {
	return &randomWalk{proposal, b.NewCandidate(), b.Vec()}
}

func (s *randomWalk) Move(b *Block) {
	for _, c := range b.Chains {
		s.y.Draw(c)
		lanes.Walk(s.y.Y, c.X, s.y.Z, s.proposal.Mat, s.only, 1)
		s.y.Weigh(b, c)
		s.y.Decide(c)
	}
}

func (*randomWalk) Adapt(*Block) {}
