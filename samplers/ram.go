package samplers

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("ram", "Robust adaptive Metropolis: a random walk whose shape and size follow its acceptances.",
		func() Algorithm { return &RAM{Acceptance: optimalAcceptance} })
}

// optimalAcceptance is best for a random walk in many dimensions (Roberts, Gelman and Gilks 1997).
const optimalAcceptance = 0.234

// RAM is robust adaptive Metropolis (Vihola 2012). It needs no moments of the
// target, which may have none.
type RAM struct {
	RWM
	Acceptance float64 `json:"acceptance" min:"0.01" max:"0.99" help:"The share of accepted steps to aim for."`
}

type ram struct {
	proposal *lanes.Normals
	// ys holds each chain's last candidate, and steps its y - x.
	ys    []*Candidate
	steps []*lanes.Mat
	goal  float64
	// n counts the steps that the proposal has learnt from.
	n       int
	scratch *lanes.Mat
}

// Start implements [Algorithm].
func (a *RAM) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, 0, func(g *Guess) (*ram, error) { return newRAM(b, g.Walk, a.Acceptance, g.Steps), nil })
}

func newRAM(b *Block, initial *lanes.Normals, goal float64, n int) *ram {
	s := &ram{proposal: initial.Clone(), goal: goal, n: n, scratch: b.Mat(2 * b.Dimension)}
	for range b.Chains {
		s.ys, s.steps = append(s.ys, b.NewCandidate()), append(s.steps, b.Mat(b.Dimension))
	}
	return s
}

func (s *ram) Move(b *Block) {
	for i, c := range b.Chains {
		y := s.propose(i, c)
		y.Weigh(b, c)
		y.Decide(c)
	}
}

// propose draws y ~ N(x, C) for the chain with index i.
func (s *ram) propose(i int, c *Chain) *Candidate {
	y := s.ys[i]
	y.Draw(c)
	y.Walk(c.X, s.proposal)
	lanes.Sub(s.steps[i].Flat(), y.Y.Flat(), c.X.Flat())
	return y
}

// Adapt learns at the paper's rate, min(1, d·n^(-2/3)).
func (s *ram) Adapt(b *Block) {
	for i, y := range s.ys {
		s.n++
		rate := min(1, float64(b.Dimension)*lanes.ExpOf(-2.0/3*lanes.LogOf(float64(s.n))))
		kernel.UpdateRAM(s.proposal.Mat, s.steps[i], s.scratch, y.Odds, rate, s.goal)
	}
}

func (s *ram) Code(c *state.Coder) {
	c.Values(s.proposal)
	c.Ints(&s.n)
}

func (s *ram) Adaptation(lane int) []Quantity {
	return describeProposals(s.proposal.Lane(lane), 0)
}
