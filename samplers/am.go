package samplers

func init() {
	Register("am", "Adaptive Metropolis: a random walk whose covariance follows all the states.",
		func() Algorithm { return &AM{defaultLearning()} })
}

// AM is adaptive Metropolis (Haario, Saksman and Tamminen 2001).
type AM struct{ Learning }

type am struct {
	*randomWalk
	moments *moments
	t0      int
}

// Start implements [Algorithm].
func (a *AM) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, 0, func(g *Guess) (*am, error) { return a.start(b, g), nil })
}

func (a *AM) start(b *Block, g *Guess) *am {
	s := &am{newRandomWalk(b, g.Walk), a.newMoments(b, g, g.Walk), b.Iteration + a.AdaptAfter}
	s.Adapt(b)
	return s
}

func (s *am) Adapt(b *Block) {
	for _, c := range b.Chains {
		s.moments.add(c.X)
	}
	if b.Iteration >= s.t0 {
		s.proposal = s.moments.Normals
	}
}

func (s *am) Adaptation(lane int) []Quantity {
	return append(describeStates(s.moments.states(lane), 0), describeProposals(s.proposal.Lane(lane), 0)...)
}
