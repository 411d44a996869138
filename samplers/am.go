package samplers

import "github.com/roadrunner/roadrunner/state"

func init() {
	Register("am", "Adaptive Metropolis: a random walk whose covariance follows all the states.",
		func() Algorithm { return &AM{defaultLearning()} })
}

// AM is adaptive Metropolis (Haario, Saksman and Tamminen 2001).
type AM struct{ Learning }

type am struct {
	*randomWalk
	moments *Moments
	delay   delay
}

// Start implements [Algorithm].
func (a *AM) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, 0, func(g *Guess) (*am, error) { return a.start(b, g), nil })
}

func (a *AM) start(b *Block, g *Guess) *am {
	s := &am{newRandomWalk(b, g.Walk), a.newMoments(b, g, g.Walk), a.newDelay(b)}
	s.Adapt(b)
	return s
}

func (s *am) Adapt(b *Block) {
	for _, c := range b.Chains {
		s.moments.Add(c.X)
	}
	s.delay.update(b)
	s.useAdapted()
}

// useAdapted makes the moments the proposal, once the delay is over.
func (s *am) useAdapted() {
	if s.delay.over {
		s.proposal = s.moments.Normals
	}
}

func (s *am) Code(c *state.Coder) {
	c.Values(s.moments, &s.delay)
	s.useAdapted()
}

func (s *am) Adaptation(lane int) []Quantity {
	return append(describeStates(s.moments.states(lane), 0), describeProposals(s.proposal.Lane(lane), 0)...)
}
