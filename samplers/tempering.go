package samplers

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/roadrunner/roadrunner/lanes"
)

func init() {
	Register("tempering", "Non-reversible parallel tempering, with a ladder that tunes itself. A step costs an evaluation for each rung.",
		func() Algorithm { return &Tempering{Reach: 5} })
}

// Tempering is non-reversible parallel tempering (Syed, Bouchard-Côté, Deligiannidis and
// Doucet 2022). Rung r samples π^β·ρ^(1-β), from β = 1 down to β = 0. The reference ρ is a
// wide normal around the starts, so every rung is proper however heavy π's tails are.
type Tempering struct {
	RWM
	Rungs int     `json:"rungs,omitempty" min:"2" max:"256" help:"The number of temperatures; by default 2 + 3√d, rounded up."`
	Reach float64 `json:"reach" min:"0.001" help:"The standard deviations of the reference normal, as a multiple of those of covariance or, without it, of the target."`
}

// rungs grows as the barrier between two normals does, which keeps about half of the swaps.
func (a *Tempering) rungs(d int) int {
	return cmp.Or(a.Rungs, 2+int(math.Ceil(3*math.Sqrt(float64(d)))))
}

// Cost implements [Costly].
func (a *Tempering) Cost(d int) (evaluations, work float64) {
	return float64(a.rungs(d)), float64(3 * a.rungs(d))
}

type tempering struct {
	rungs     []rung
	reference *lanes.Normals
	// betas is the ladder. Refusals sums, over this round, the chances that each rung refused to swap with the next.
	betas, refusals *lanes.Mat
	sweeps          int
	// before is the state of a chain of the top rung before its sweep.
	before, u, scratch *lanes.Mat
	zero               lanes.Vec
}

// A rung has its own copy of each chain, and its own random walk.
type rung struct {
	*ram
	chains []*Chain
}

// Start implements [Algorithm].
func (a *Tempering) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, 0, func(g *Guess) (*tempering, error) { return a.start(b, g), nil })
}

func (a *Tempering) start(b *Block, g *Guess) *tempering {
	count := a.rungs(b.Dimension)
	s := &tempering{
		rungs:     []rung{{newRAM(b, g.Walk, optimalAcceptance, g.Steps), b.Chains}},
		reference: cmp.Or(g.Overall, g.Walk).Clone(), betas: b.Mat(count), refusals: b.Mat(count - 1),
		before: b.Mat(b.Dimension), u: b.Mat(1), scratch: b.Mat(b.Dimension), zero: b.Vec(),
	}
	lanes.Affine(s.reference.Divisor(0), s.reference.Divisor(0), 1/(a.Reach*a.Reach), 0)
	spreadMeans(b, s.reference)
	for r := range count {
		// The tuned ladder is nearly geometric, which a fourth power comes close to.
		height := float64(count-1-r) / float64(count-1)
		s.betas.Row(r).Fill(height * height * height * height)
	}
	for r := 1; r < count; r++ {
		next := rung{ram: newRAM(b, g.Walk, optimalAcceptance, 0)}
		for i, top := range b.Chains {
			c := b.newChain(b.replicates.Streams(fmt.Sprint("rung ", r), i))
			copy(c.X.Flat(), top.X.Flat())
			copy(c.LogDensity, top.LogDensity)
			next.chains = append(next.chains, c)
		}
		s.rungs = append(s.rungs, next)
	}
	return s
}

func (s *tempering) Move(b *Block) {
	s.sweeps++
	for i, top := range b.Chains {
		copy(s.before.Flat(), top.X.Flat())
		// 1. Every rung makes a step of its own.
		for r := range s.rungs {
			s.explore(b, r, i)
		}
		// 2. Even and odd pairs of rungs swap in turn, so a state keeps its direction until it is refused.
		for r := s.sweeps % 2; r < len(s.rungs)-1; r += 2 {
			x, y := s.rungs[r].chains[i], s.rungs[r+1].chains[i]
			y.Random.Uniforms(s.u)
			swapRungs(x.X, y.X, x.LogDensity, y.LogDensity, s.refusals.Row(r), s.reference.Mat, s.scratch, s.betas.Row(r), s.betas.Row(r+1), s.u.Row(0))
		}
		lanes.Follow(s.before, top.Jump, top.X)
		lanes.Less(top.Accepted, s.zero, top.Jump)
	}
}

// explore steps chain i of rung r: by its random walk or, at β = 0, by a draw from the reference.
func (s *tempering) explore(b *Block, r, i int) {
	own := s.rungs[r]
	c, y := own.chains[i], own.ys[i]
	if r < len(s.rungs)-1 {
		own.propose(i, c)
	} else {
		y.Draw(c)
		y.Walk(s.reference.Mean(0), s.reference)
	}
	b.Evaluate(y.LogDensity, y.Y)
	lanes.TemperedOdds(y.Odds, c.LogDensity, y.LogDensity, c.X, y.Y, s.reference.Mat, s.scratch, s.betas.Row(r))
	y.Decide(c)
}

// firstRound is the number of sweeps that the first tuning rests on. Each later round is as long as all before it.
const firstRound = 16

func (s *tempering) Adapt(b *Block) {
	for _, own := range s.rungs[:len(s.rungs)-1] {
		own.Adapt(b)
	}
	if s.sweeps >= firstRound && bits.OnesCount(uint(s.sweeps)) == 1 {
		for lane := range b.Width {
			s.betas.SetColumn(lane, evenLadder(s.betas.Column(nil, lane), s.refusals.Column(nil, lane)))
		}
		clear(s.refusals.Flat())
	}
}

// evenLadder returns the betas that would make every pair of rungs refuse equally
// often, if refusals add up linearly between the present ones.
func evenLadder(betas, refusals []float64) []float64 {
	total := 0.0
	for r := range refusals {
		// One refusal more keeps the rungs apart where none was seen.
		refusals[r]++
		total += refusals[r]
	}
	even, r, passed := []float64{1}, 0, 0.0
	for len(even) < len(refusals) {
		due := total * float64(len(even)) / float64(len(refusals))
		for ; passed+refusals[r] < due; r++ {
			passed += refusals[r]
		}
		even = append(even, math.FMA((due-passed)/refusals[r], betas[r+1]-betas[r], betas[r]))
	}
	return append(even, 0)
}

func (s *tempering) Adaptation(lane int) []Quantity {
	return append(s.rungs[0].Adaptation(lane), describeVector("beta", 0, s.betas.Column(nil, lane))...)
}

// swapRungs is a variable so that the test of invariance can spoil the swaps.
var swapRungs = lanes.SwapRungs
