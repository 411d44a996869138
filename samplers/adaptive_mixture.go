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
	Register(Default, "The default: proposes from a mixture of normals, which it fits to the points that it has evaluated.",
		func() Algorithm { return &AdaptiveMixture{} })
}

// AdaptiveMixture fits a mixture of normals q to the target, and proposes moves that
// would leave a heavier-tailed version g of it invariant. So it accepts with
// probability min(1, π(y)g(x) / π(x)g(y)), which nears 1 as the fit improves.
type AdaptiveMixture struct {
	Covariance forward.Covariance `json:"covariance,omitzero" help:"A covariance to start from, better too wide than too narrow. Without it, the warm-up finds the scale."`
	Components int                `json:"components,omitempty" min:"1" max:"32" help:"The number of normals in the fit; by default 100/d, but from 2 to 8, or to 4 if covariance is given."`
}

const (
	// The fit has componentBudget/d components, because each has d²/2 numbers to learn.
	// It takes mostComponents to follow a funnel or a long banana. From a given covariance,
	// runs tend to be short and targets simple, and half as many do as well in half the time.
	componentBudget, mostComponents = 100, 8
	// However large d is, a second mode must find room.
	fewestComponents = 2

	// The defence has the weight leastDefence + exploration/n after n steps, up to a
	// half: early proposals look for modes, and later ones only guard the tails.
	leastDefence, exploration = 0.04, 15

	// The heavy parts' share is heavyPerMisfit times the fit's distance from the target,
	// which is about the share of the target's mass that the light parts miss.
	heavyPerMisfit, mostHeavy = 2, 0.9
	// After n steps it is at least earlyHeavy/n, to find the modes that lie beside those in the fit.
	earlyHeavy = 125
	// Beyond heavyDimensions it falls as 1/d: there, a heavy part's draws are nearly all too near or too far.
	heavyDimensions = 16

	// A move is local with the probability that jumpTries jumps in a row would fail.
	jumpTries = 6
	// That is at most earlyLocal at first, since the fit learns from jumps, and the
	// limit nears lateLocal after some learningSteps·d² steps.
	earlyLocal, lateLocal, learningSteps = 0.25, 0.75, 20

	// The fit is renewed when the steps have grown by one part in refitParts + d/2,
	// as more dimensions need more rounds, and at the latest when half of its memory is new.
	refitParts, longestWait = 6, memory / 2
	// shortestWait + d + d²/waitParts steps lie between two refits. Many refits
	// on the same points would fit the d²/2 correlations to their noise.
	shortestWait, waitParts = 8, 10
)

// A caution is the least share of local moves and of heavy parts, however good the fit looks.
type caution struct{ local, heavy float64 }

// After a warm-up the target is likely a user's model, with far tails and corners that
// hold too little mass to show in the misfit, but enough to move a standard deviation.
var tuned, untuned = caution{0.02, 0.001}, caution{0.4, 0.4}

type adaptiveMixture struct {
	*blend
	fitter *fitter
	warps  *warps
	// states holds the moments of all the states, which the defence follows.
	states *moments
	// steps counts the steps of all chains.
	steps, nextRefit int
	least            caution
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
	return begin(b, a.Covariance, scouting{components, true}, func(g *Guess) (*adaptiveMixture, error) {
		if g.Mixture == nil {
			return newAdaptiveMixture(b, aroundStarts(b, g.Walk, components), g.Walk, tuned), nil
		}
		return newAdaptiveMixture(b, g.Mixture, g.Overall, untuned), nil
	})
}

// aroundStarts returns a first fit, from nothing but the starts and a covariance.
func aroundStarts(b *Block, given *lanes.Normals, components int) *lanes.Normals {
	// The k-th component is narrowing·k times narrower, so that one is about right, and
	// its mean is jitter standard deviations off, so that EM can pull them apart.
	const narrowing, jitter = 1.5, 0.2
	fit, random, z := repeat(given, components), b.replicates.Streams("components", 0), b.Mat(b.Dimension)
	for k := range components {
		fit.Weight(k).Fill(1 / float64(components))
		fit.Divisor(k).Fill(narrowing * float64(k+1))
		random.Normals(z)
		lanes.Affine(z.Flat(), z.Flat(), jitter, 0)
		lanes.Walk(fit.Mean(k), b.Chains[k%len(b.Chains)].X, z, given.Mat, b.Vec(), 1)
	}
	return fit
}

func newAdaptiveMixture(b *Block, fit, overall *lanes.Normals, least caution) *adaptiveMixture {
	d := b.Dimension
	s := &adaptiveMixture{blend: newBlend(b, fit), warps: &b.warps, nextRefit: shortestWait, least: least}
	s.fitter = newFitter(s.fit)
	// The first covariance counts for more states as d grows, because a chain needs about d² to match it.
	s.states = newMoments(b, overall, 1+float64(d*d)/5, 1)
	for _, t := range s.trails {
		s.states.add(t.atX.u)
	}
	s.renew(b)
	return s
}

func (s *adaptiveMixture) Adapt(b *Block) {
	for _, t := range s.trails {
		s.steps++
		s.states.add(t.atX.u)
		s.fitter.remember(t.atY.u, s.drawnWith(t), t.atY.logTarget)
		s.pace(t, s.steps)
	}
	if s.steps >= s.nextRefit {
		d := b.Dimension
		s.nextRefit = s.steps + min(max(s.steps/(refitParts+d/2), shortestWait+d+d*d/waitParts), longestWait)
		s.fitter.refit(s.jumpChance)
		s.renew(b)
	}
}

// renew builds the blend from the fit and the states, and shares out the moves.
func (s *adaptiveMixture) renew(b *Block) {
	n := float64(s.steps)
	mostLocal := earlyLocal + (lateLocal-earlyLocal)*n/(n+float64(learningSteps*b.Dimension*b.Dimension))
	for lane, misfit := range s.fitter.misfit {
		s.heavy[lane] = min(max(heavyPerMisfit*misfit, s.least.heavy, earlyHeavy/(n+1)), mostHeavy) * min(1, heavyDimensions/float64(b.Dimension))
		allFail := 1.0
		for range jumpTries {
			allFail *= 1 - s.jumpChance[lane]
		}
		s.localShare[lane] = min(max(allFail, s.least.local), mostLocal)
	}
	copy(s.defence.Flat(), s.states.Flat())
	s.apportion(min(leastDefence+exploration/(n+1), 0.5))
	s.survey()
}

func (s *adaptiveMixture) Adaptation(lane int) []Quantity {
	normals := describeStates(s.normals.Lane(lane), s.fit.Count)
	// In a warp's coordinates, they must not pass for the moments of the states.
	if s.warps.at(lane) != nil {
		for i := range normals {
			normals[i].Name = "straightened_" + normals[i].Name
		}
	}
	return slices.Concat(normals, describeWeights(s.fit.Lane(lane)))
}
