package samplers

import (
	"cmp"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// The numbers in brackets are those of the equations in docs/default-sampler-method.md.

// Default is the kind of sampler that runs when none is named.
const Default = "adaptive_mixture"

func init() {
	Register(Default, "The default: proposes from a mixture of normals, which it fits to the points that it has evaluated.",
		func() Algorithm { return &AdaptiveMixture{} })
}

// AdaptiveMixture fits a mixture of normals q (1) to the target, and proposes moves that
// would leave a heavier-tailed version g (2) of it invariant. So it accepts with
// probability min(1, π(y)g(x) / π(x)g(y)), which nears 1 as the fit improves.
type AdaptiveMixture struct {
	Covariance forward.Covariance `json:"covariance,omitzero" help:"A covariance to start from, better too wide than too narrow. Without it, the warm-up finds the scale."`
	Components int                `json:"components,omitempty" min:"1" max:"32" help:"The number of normals in the fit; by default 100/d, but from 2 to 8, or to 4 if covariance is given."`
}

const (
	// The fit has componentBudget/d components, because each has d²/2 numbers to learn.
	// It takes mostComponents to follow a funnel or a long banana. Without a search there are
	// no modes to put them on, so from a given covariance there are at most half as many.
	componentBudget, mostComponents = 100, 8
	// However large d is, a second mode must find room.
	fewestComponents = 2

	// The defensive component has the weight leastDefensive + exploration/n after n steps, up to
	// a half: early proposals look for modes, and later ones only guard the tails (15).
	leastDefensive, exploration = 0.04, 15

	// The t components' share is tPerTotalVariation times the fit's distance from the target,
	// which is about the share of the target's mass that the normals miss (16).
	tPerTotalVariation, leastT, mostT = 2, 0.001, 0.9
	// After n steps it is at least earlyT/n, to find the modes that lie beside those in the fit.
	earlyT = 125
	// Beyond tDimensions it falls as 1/d: there, a t component's draws are nearly all too near or too far.
	tDimensions = 16

	// A move is local with the probability that jumpTries jumps in a row would be rejected (17).
	jumpTries, leastLocal = 6, 0.02
	// That is at most earlyLocal at first, since the fit learns from jumps, and the
	// limit nears lateLocal after some learningSteps·d² steps.
	earlyLocal, lateLocal, learningSteps = 0.25, 0.75, 20

	// A refit is due when the number of steps has grown by the share 1/(refitDivisor + d/2), as more
	// dimensions need more steps of EM, and at the latest when half of the window is new (18).
	refitDivisor, longestWait = 6, window / 2
	// At least shortestWait + d + d²/waitDivisor steps lie between two refits. Many refits
	// on the same points would fit the d²/2 correlations to their noise.
	shortestWait, waitDivisor = 8, 10
)

type adaptiveMixture struct {
	*proposalMixture
	refitter *refitter
	// states holds the moments of all the states, which the defensive component follows.
	states *Moments
	// steps counts the steps of all chains.
	steps, nextRefit int
}

func defaultComponents(d int) int {
	return min(max(componentBudget/d, fewestComponents), mostComponents)
}

func (a *AdaptiveMixture) components(d int) int {
	if a.Covariance.Given() {
		return cmp.Or(a.Components, min(defaultComponents(d), mostComponents/2))
	}
	return cmp.Or(a.Components, defaultComponents(d))
}

// Cost implements [Costly].
func (a *AdaptiveMixture) Cost(d int) (evaluations, work float64) {
	return 1, float64(4 * a.components(d))
}

// Start implements [Algorithm].
func (a *AdaptiveMixture) Start(b *Block) (Sampler, error) {
	components := a.components(b.Dimension)
	return begin(b, a.Covariance, warmUpRequest{components: components, reparameterise: true}, func(g *Guess) (*adaptiveMixture, error) {
		if g.Mixture == nil {
			return newAdaptiveMixture(b, &Guess{Mixture: aroundStarts(b, g.Walk, components), Overall: g.Walk}), nil
		}
		return newAdaptiveMixture(b, g), nil
	})
}

// aroundStarts returns a first fit, from nothing but the starts and a covariance.
func aroundStarts(b *Block, given *lanes.Normals, components int) *lanes.Normals {
	// The k-th component is narrowing·k times narrower, so that one is about right, and
	// its mean is jitter standard deviations off, so that EM can pull them apart.
	const narrowing, jitter = 1.5, 0.2
	fit, random, z := repeat(given, components), b.Streams("components", 0), b.Mat(b.Dimension)
	for k := range components {
		fit.Weight(k).Fill(1 / float64(components))
		fit.Divisor(k).Fill(narrowing * float64(k+1))
		random.Normals(z)
		lanes.Affine(z.Flat(), z.Flat(), jitter, 0)
		kernel.Walk(fit.Mean(k), b.Chains[k%len(b.Chains)].X, z, given.Mat, b.Vec(), 1)
	}
	return fit
}

func newAdaptiveMixture(b *Block, g *Guess) *adaptiveMixture {
	d := b.Dimension
	s := &adaptiveMixture{proposalMixture: newProposalMixture(b, g.Mixture, g.funnels), nextRefit: shortestWait}
	s.refitter = newRefitter(s.fit)
	// The first covariance counts for more states as d grows, because a chain needs about d² to match it.
	s.states = NewMoments(b, g.Overall, 1+float64(d*d)/5, 1)
	for _, p := range s.last {
		s.states.Add(p.atX.u)
	}
	s.updateProposal(b)
	return s
}

func (s *adaptiveMixture) Adapt(b *Block) {
	for _, p := range s.last {
		s.steps++
		s.states.Add(p.atX.u)
		s.refitter.add(p.atY.u, s.logProposalDensity(p), p.atY.logTarget)
		s.adaptMoves(p, s.steps)
	}
	if s.steps >= s.nextRefit {
		d := b.Dimension
		s.nextRefit = s.steps + min(max(s.steps/(refitDivisor+d/2), shortestWait+d+d*d/waitDivisor), longestWait) // (18)
		s.refitter.refit(s.jumpAcceptance)
		s.updateProposal(b)
	}
}

// updateProposal builds g from the fit and the moments of the states. It sets the weight of the
// defensive component (15), and the shares of t components (16) and of local moves (17).
func (s *adaptiveMixture) updateProposal(b *Block) {
	n := float64(s.steps)
	mostLocal := earlyLocal + (lateLocal-earlyLocal)*n/(n+float64(learningSteps*b.Dimension*b.Dimension))
	for lane, totalVariation := range s.refitter.totalVariation {
		s.tShare[lane] = min(max(tPerTotalVariation*totalVariation, leastT, earlyT/(n+1)), mostT) * min(1, tDimensions/float64(b.Dimension))
		allRejected := 1.0
		for range jumpTries {
			allRejected *= 1 - s.jumpAcceptance[lane]
		}
		s.localShare[lane] = min(max(allRejected, leastLocal), mostLocal)
	}
	copy(s.defensive.Flat(), s.states.Flat())
	s.setWeights(min(leastDefensive+exploration/(n+1), 0.5))
	s.evaluateAtStates()
}

// LocalMove names the statistic that is 1 where a step was a local move, and 0 where it was a jump.
const LocalMove = "local_move"

func (s *adaptiveMixture) Statistics(chain int) []Statistic {
	return []Statistic{{LocalMove, s.last[chain].move.Local}}
}

func (s *adaptiveMixture) Code(c *state.Coder) {
	c.Values(s.proposalMixture, s.refitter, s.states)
	c.Ints(&s.steps, &s.nextRefit)
}

func (s *adaptiveMixture) Adaptation(lane int) []Quantity {
	normals := describeStates(s.normals.Lane(lane), s.fit.Count)
	// In reparameterised coordinates, they must not pass for the moments of the states.
	if s.funnels.Has(lane) {
		for i := range normals {
			normals[i].Name = "straightened_" + normals[i].Name
		}
	}
	return slices.Concat(normals, describeWeights(s.fit.Lane(lane)))
}
