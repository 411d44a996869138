package samplers

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("tempering", "Non-reversible parallel tempering, with a ladder that tunes itself. A step costs an evaluation for each rung.",
		func() Algorithm { return &Tempering{Reach: 5} })
}

// Tempering is non-reversible parallel tempering (Syed, Bouchard-Côté, Deligiannidis and
// Doucet 2022). Its chains sample π^β·ρ^(1-β), at inverse temperatures from β = 1 down to 0. The
// reference ρ is a wide normal around the starts, so each of these is proper however heavy π's tails are.
type Tempering struct {
	RWM
	Rungs int     `json:"rungs,omitempty" min:"2" max:"256" help:"The number of temperatures; by default 2 + 3√d, rounded up."`
	Reach float64 `json:"reach" min:"0.001" help:"The standard deviations of the reference normal, as a multiple of those of covariance or, without it, of the target."`
}

// temperatures is their number. It grows as the communication barrier between two
// normals does, so that about half of the swaps are accepted.
func (a *Tempering) temperatures(d int) int {
	return cmp.Or(a.Rungs, 2+int(math.Ceil(3*math.Sqrt(float64(d)))))
}

// Cost implements [Costly].
func (a *Tempering) Cost(d int) (evaluations, work float64) {
	return float64(a.temperatures(d)), float64(3 * a.temperatures(d))
}

type tempering struct {
	temperatures []temperature
	reference    *lanes.Normals
	// betas holds the inverse temperatures. For each but the last, rejections sums, over this
	// round, the probabilities of rejecting a swap with the next.
	betas, rejections *lanes.Mat
	sweeps            int
	// before is the state of a chain at β = 1 before its sweep.
	before, u, scratch *lanes.Mat
	zero               lanes.Vec
}

// A temperature has its own copy of each chain, and its own random walk.
type temperature struct {
	*ram
	chains []*Chain
}

// Start implements [Algorithm].
func (a *Tempering) Start(b *Block) (Sampler, error) {
	return Begin(b, a.Covariance, 0, func(g *Guess) (*tempering, error) { return a.start(b, g), nil })
}

func (a *Tempering) start(b *Block, g *Guess) *tempering {
	count := a.temperatures(b.Dimension)
	s := &tempering{
		temperatures: []temperature{{newRAM(b, g.Walk, optimalAcceptance, g.Steps), b.Chains}},
		reference:    cmp.Or(g.Overall, g.Walk).Clone(), betas: b.Mat(count), rejections: b.Mat(count - 1),
		before: b.Mat(b.Dimension), u: b.Mat(1), scratch: b.Mat(b.Dimension), zero: b.Vec(),
	}
	lanes.Affine(s.reference.Divisor(0), s.reference.Divisor(0), 1/(a.Reach*a.Reach), 0)
	spreadMeans(b, s.reference)
	for r := range count {
		// The tuned schedule is nearly geometric, which a fourth power comes close to.
		position := float64(count-1-r) / float64(count-1)
		s.betas.Row(r).Fill(position * position * position * position)
	}
	for r := 1; r < count; r++ {
		next := temperature{ram: newRAM(b, g.Walk, optimalAcceptance, 0)}
		for i, cold := range b.Chains {
			c := b.newChain(b.Streams(fmt.Sprint("rung ", r), i))
			copy(c.X.Flat(), cold.X.Flat())
			copy(c.LogDensity, cold.LogDensity)
			next.chains = append(next.chains, c)
		}
		s.temperatures = append(s.temperatures, next)
	}
	return s
}

func (s *tempering) Move(b *Block) {
	s.sweeps++
	for i, cold := range b.Chains {
		copy(s.before.Flat(), cold.X.Flat())
		// 1. The chain at every temperature makes a step of its own.
		for r := range s.temperatures {
			s.explore(b, r, i)
		}
		// 2. Even and odd pairs of temperatures swap in turn, so a state keeps its direction until a swap is rejected.
		for r := s.sweeps % 2; r < len(s.temperatures)-1; r += 2 {
			colder, hotter := s.temperatures[r].chains[i], s.temperatures[r+1].chains[i]
			hotter.Random.Uniforms(s.u)
			swapStates(colder.Record, hotter.Record, s.rejections.Row(r), s.reference.Mat, s.scratch, s.betas.Row(r), s.betas.Row(r+1), s.u.Row(0), b.Dimension)
		}
		kernel.MoveTo(s.before, cold.Jump, cold.X)
		lanes.Less(cold.Accepted, s.zero, cold.Jump)
	}
}

// explore steps chain i at temperature r: by its random walk or, at β = 0, by a draw from the reference.
func (s *tempering) explore(b *Block, r, i int) {
	own := s.temperatures[r]
	c, y := own.chains[i], own.ys[i]
	if r < len(s.temperatures)-1 {
		own.propose(i, c)
	} else {
		y.Draw(c)
		y.Walk(s.reference.Mean(0), s.reference)
	}
	b.Evaluate(y.LogDensity, y.Y)
	kernel.TemperedRatio(y.Record, c.Record, s.reference.Mat, s.scratch, s.betas.Row(r), b.Dimension)
	y.Decide(c)
}

// firstRound is the number of sweeps that the first tuning rests on. Each later round is as long as all before it.
const firstRound = 16

func (s *tempering) Adapt(b *Block) {
	for _, own := range s.temperatures[:len(s.temperatures)-1] {
		own.Adapt(b)
	}
	if s.sweeps >= firstRound && bits.OnesCount(uint(s.sweeps)) == 1 {
		for lane := range b.Width {
			s.betas.SetColumn(lane, equaliseRejections(s.betas.Column(nil, lane), s.rejections.Column(nil, lane)))
		}
		clear(s.rejections.Flat())
	}
}

// equaliseRejections returns the betas that would make all adjacent pairs reject swaps
// equally often, if rejection rates add up linearly between the present ones.
func equaliseRejections(betas, rejections []float64) []float64 {
	total := 0.0
	for r := range rejections {
		// One rejection more keeps the temperatures apart where none was seen.
		rejections[r]++
		total += rejections[r]
	}
	even, r, passed := []float64{1}, 0, 0.0
	for len(even) < len(rejections) {
		due := total * float64(len(even)) / float64(len(rejections))
		for ; passed+rejections[r] < due; r++ {
			passed += rejections[r]
		}
		even = append(even, math.FMA((due-passed)/rejections[r], betas[r+1]-betas[r], betas[r]))
	}
	return append(even, 0)
}

func (s *tempering) Code(c *state.Coder) {
	c.Values(s.reference, s.betas, s.rejections)
	c.Ints(&s.sweeps)
	for _, own := range s.temperatures {
		c.Values(own.ram)
		for _, chain := range own.chains {
			c.Values(chain)
		}
	}
}

func (s *tempering) Adaptation(lane int) []Quantity {
	return append(s.temperatures[0].Adaptation(lane), describeVector("beta", 0, s.betas.Column(nil, lane))...)
}

// swapStates is a variable so that the test of invariance can spoil the swaps.
var swapStates = kernel.SwapStates
