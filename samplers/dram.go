package samplers

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("dram", "Adaptive Metropolis with delayed rejection: a shorter second try after each rejected step.",
		func() Algorithm { return &DRAM{AM{defaultLearning()}, 0.2} })
}

// DRAM is delayed rejection with adaptive Metropolis (Haario, Laine, Mira and Saksman 2006).
type DRAM struct {
	AM
	Shrink float64 `json:"shrink" min:"0.000001" max:"1" help:"The standard deviations of the second try, as a share of the first's."`
}

type dram struct {
	*am
	second *Candidate
	shrink float64
	// accepted and jump are the first try's.
	accepted, jump lanes.Vec
}

// Start implements [Algorithm].
func (a *DRAM) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, 0, func(g *Guess) (*dram, error) {
		return &dram{a.start(b, g), b.NewCandidate(), a.Shrink, b.Vec(), b.Vec()}, nil
	})
}

// Cost implements [Costly].
func (*DRAM) Cost(int) (evaluations, work float64) { return 2, 2 }

func (s *dram) Move(b *Block) {
	first, second := s.y, s.second
	for _, c := range b.Chains {
		// 1. Try AM's step.
		s.propose(first, c, 1)
		first.Weigh(b, c)
		first.Decide(c)
		copy(s.accepted, c.Accepted)
		copy(s.jump, c.Jump)
		// 2. Where that was rejected, try a shorter one.
		s.propose(second, c, s.shrink)
		b.EvaluateUnless(s.accepted, second.LogDensity, second.Y)
		delayedRejectionRatio(second.Odds, c.LogDensity, first.LogDensity, second.LogDensity, first.Z, second.Z)
		second.Decide(c)
		lanes.Add(c.Accepted, c.Accepted, s.accepted)
		lanes.Add(c.Jump, c.Jump, s.jump)
	}
}

// propose draws y ~ N(x, scale²·C), and leaves its scaled normals in y.Z.
func (s *dram) propose(y *Candidate, c *Chain, scale float64) {
	y.Draw(c)
	lanes.Affine(y.Z.Flat(), y.Z.Flat(), scale, 0)
	y.Walk(c.X, s.proposal)
}

// delayedRejectionRatio is a variable so that the test of invariance can take its terms away.
var delayedRejectionRatio = kernel.DelayedRejectionRatio
