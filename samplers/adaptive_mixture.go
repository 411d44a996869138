package samplers

import (
	"cmp"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// Default is the kind of sampler that runs when none is named.
const Default = "adaptive_mixture"

func init() {
	Register(Default, "The default: proposes from a mixture of normals that it fits to every point it has evaluated.",
		func() Algorithm { return &AdaptiveMixture{} })
}

// AdaptiveMixture fits a mixture of normals q to the target, and moves by steps that
// would leave a heavier-tailed version g of it invariant. So it accepts with
// probability min(1, π(y)g(x) / π(x)g(y)), which nears 1 as the fit improves.
type AdaptiveMixture struct {
	Covariance forward.Covariance `json:"covariance,omitzero" help:"The covariance of a random walk that is too wide rather than too narrow. Without it, the warm-up finds the scale."`
	Components int                `json:"components,omitempty" min:"1" max:"32" help:"How many normals the fit has."`
}

type adaptiveMixture struct {
	*blend
	fitter           *fitter
	states           *moments
	steps, nextRefit int
	leastLocal       float64
}

func defaultComponents(d int) int { return int(kK) }

// Start implements [Algorithm].
func (a *AdaptiveMixture) Start(b *Block) (Sampler, error) {
	components := cmp.Or(a.Components, defaultComponents(b.Dimension))
	return Begin(b, a.Covariance, components, func(g *Guess) (*adaptiveMixture, error) {
		if g.Mixture == nil {
			return newAdaptiveMixture(b, guessAround(b, g.Walk, components), kP0), nil
		}
		return newAdaptiveMixture(b, g, kPW), nil
	})
}

func guessAround(b *Block, given *lanes.Normals, components int) *Guess {
	g := &Guess{Mixture: lanes.NewNormals(components, b.Dimension, b.Width), Overall: given}
	random, z := b.replicates.Streams("components", 0), b.Mat(b.Dimension)
	for k := range components {
		copy(g.Mixture.Range(k, k+1).Flat(), given.Flat())
		g.Mixture.Weight(k).Fill(1 / float64(components))
		g.Mixture.Divisor(k).Fill(5)
		random.Normals(z)
		lanes.Affine(z.Flat(), z.Flat(), 0.2, 0)
		lanes.Walk(g.Mixture.Mean(k), b.Chains[k%len(b.Chains)].X, z, given.Mat, b.Vec(), 1)
	}
	return g
}

func newAdaptiveMixture(b *Block, g *Guess, leastLocal float64) *adaptiveMixture {
	s := &adaptiveMixture{blend: newBlend(b, g.Mixture), nextRefit: 10, leastLocal: leastLocal}
	s.fitter = newFitter(b, s.fit)
	s.states = newMoments(b, g.Overall, kPrior+kPriorD*float64(b.Dimension), 1)
	for _, c := range b.Chains {
		s.states.add(c.X)
	}
	s.renew(b)
	return s
}

func (s *adaptiveMixture) Adapt(b *Block) {
	for i, c := range b.Chains {
		s.steps++
		lanes.Drawn(s.from, s.trails[i].atY.logDensity, s.trails[i].local, s.step, kLocalG*float64(b.Dimension))
		s.pace(s.trails[i], s.steps)
		s.states.add(c.X)
		s.fitter.remember(s.trails[i].y, s.from)
	}
	if s.steps >= s.nextRefit {
		s.nextRefit = s.steps + int(min(max(float64(s.steps)/(kGrow+kGD*float64(b.Dimension)), float64(8+b.Dimension)), kGap))
		s.fitter.refit(s.steps)
		s.renew(b)
	}
}

func (s *adaptiveMixture) renew(b *Block) {
	copy(s.broad.Flat(), s.states.Flat())
	for lane, misfit := range s.fitter.misfit {
		s.heavy[lane] = min(max(kH*misfit, 0.001), 0.9)
		local := 1.0
		for range int(kPP) {
			local *= 1 - s.jumpChance[lane]
		}
		s.localShare[lane] = min(max(local, s.leastLocal), 0.25+(kP1-0.25)*float64(s.steps)/(float64(s.steps)+kPD*float64(b.Dimension*b.Dimension)))
	}
	s.apportion(min(0.5, kE0+kE1/float64(s.steps+1)))
	s.survey(b)
}

func (s *adaptiveMixture) Partition(lane int) Partition {
	return Partition{ByNormals, s.fit.Count, s.fit.Column(nil, lane)}
}

func (s *adaptiveMixture) Adaptation(lane int) []Quantity {
	normals := s.normals.Lane(lane)
	return slices.Concat(describeNormals(normals, normals, s.fit.Count), describeWeights(s.fit.Lane(lane)))
}
