package main

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

func init() {
	samplers.Register("stretch", "Goodman and Weare's stretch move.", func() samplers.Algorithm { return &Stretch{Scale: 2} })
}

// Stretch is the sampler's settings. Its walkers are the chains of a replicate.
type Stretch struct {
	Scale float64 `json:"scale" min:"1.01" help:"The most that a move stretches or shrinks by."`
}

// Start returns the sampler for one block of replicates.
func (a *Stretch) Start(b *samplers.Block) (samplers.Sampler, error) {
	if len(b.Chains) <= b.Dimension {
		return nil, fmt.Errorf("needs more chains than the %d dimensions", b.Dimension)
	}
	b.Unconstrain()
	return &stretch{a.Scale, b.NewCandidate(), b.Mat(2), b.Vec()}, nil
}

type stretch struct {
	a        float64
	y        *samplers.Candidate
	u        *lanes.Mat
	hastings lanes.Vec
}

// Move proposes y = w + z(x - w), for another walker w and z ~ 1/√z on [1/a, a].
// The Hastings term is z^(d-1).
func (s *stretch) Move(b *samplers.Block) {
	walkers := len(b.Chains)
	for i, c := range b.Chains {
		s.y.Draw(c)
		c.Random.Uniforms(s.u)
		for lane := range b.Width {
			other := b.Chains[(i+1+int(s.u.Row(0)[lane]*float64(walkers-1)))%walkers]
			root := math.FMA(s.a-1, s.u.Row(1)[lane], 1)
			z := root * root / s.a
			for j := range b.Dimension {
				x, w := c.X.Row(j)[lane], other.X.Row(j)[lane]
				s.y.Y.Row(j)[lane] = math.FMA(z, x-w, w)
			}
			s.hastings[lane] = lanes.ExpOf(float64(b.Dimension-1) * lanes.LogOf(z))
		}
		s.y.Weigh(b, c) // Odds = π(y)/π(x)
		lanes.Mul(s.y.Odds, s.y.Odds, s.hastings)
		s.y.Decide(c)
	}
}

// Adapt has nothing to learn.
func (*stretch) Adapt(*samplers.Block) {}
