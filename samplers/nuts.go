package samplers

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/hamiltonian"
	"github.com/roadrunner/roadrunner/state"
)

func init() {
	Register("nuts", "The No-U-Turn Sampler, in Stan's multinomial form. It needs gradients.",
		func() Algorithm { return &NUTS{defaultHMC().Hamiltonian, 10} })
}

// NUTS is the No-U-Turn Sampler (Hoffman and Gelman 2014), with multinomial sampling and the
// generalised U-turn rule (Betancourt 2017). Like Stan's, it also applies that rule across each join.
type NUTS struct {
	Hamiltonian
	MaxDepth int `json:"max_depth" min:"1" max:"20" help:"The most doublings of a trajectory."`
}

// Cost implements [Costly]. Half of a trajectory is of no use, and every step needs the log density.
func (*NUTS) Cost(d int) (evaluations, work float64) {
	return gradientCosts(float64(3 * usualSteps(d)))
}

// Points implements [Linear].
func (a *NUTS) Points(run Extent) float64 {
	return a.Hamiltonian.Points(run) + float64(5*a.MaxDepth+20)
}

// In nuts, the lanes double their trajectories together. One that has stopped waits for the others.
type nuts struct {
	*dynamics
	random []*lanes.MaskedStreams
	// whole is the trajectory, which grows at z, and far is its other end.
	whole span
	far   *hamiltonian.Point
	// branch is the doubling in progress, and halves holds the second half of a subtree of each depth.
	branch span
	halves []span
	// chosen is the draw from the trajectory and candidate that from the branch. Each
	// has the log of the sum of its points' weights, exp(H(start) - H).
	chosen, candidate       *hamiltonian.Point
	wholeWeight, partWeight lanes.Vec

	// going is 1 in the lanes that have not stopped, and size is their ε, with the sign of the direction.
	going, size              lanes.Vec
	moving, half, odds, flag lanes.Vec
	uniform, scratch         *lanes.Mat
}

// A span is a stretch of a trajectory: the momentum and velocity at its two ends, and the sum ρ of its momenta.
type span struct {
	first, last end
	sum         *lanes.Mat
}

type end struct{ motion, momentum, velocity *lanes.Mat }

func (b *Block) newSpan() span {
	newEnd := func(m *lanes.Mat) end { return end{m, m.Slice(0, b.Dimension), m.Slice(b.Dimension, m.Rows())} }
	return span{newEnd(b.Mat(2 * b.Dimension)), newEnd(b.Mat(2 * b.Dimension)), b.Mat(b.Dimension)}
}

// Start implements [Algorithm].
func (a *NUTS) Start(b *Block) (Sampler, error) {
	const stanShrinkage = 0.05
	d, err := a.newDynamics(b, stanShrinkage)
	point := func() *hamiltonian.Point { return hamiltonian.NewPoint(b.Dimension, b.Width) }
	s := &nuts{
		dynamics: d, whole: b.newSpan(), branch: b.newSpan(), far: point(), chosen: point(), candidate: point(),
		wholeWeight: b.Vec(), partWeight: b.Vec(), going: b.Vec(), size: b.Vec(),
		moving: b.Vec(), half: b.Vec(), odds: b.Vec(), flag: b.Vec(), uniform: b.Mat(1), scratch: point().Record,
	}
	for i := range b.Chains {
		s.random = append(s.random, b.MaskedStreams("tree", i))
	}
	for range a.MaxDepth {
		s.halves = append(s.halves, b.newSpan())
	}
	return s, err
}

func (s *nuts) Move(b *Block) {
	for i, last := range s.last {
		s.plant(i)
		for depth := 0; depth < len(s.halves) && slices.Contains(s.going, 1); depth++ {
			s.odds.Fill(0.5)
			s.reverse(s.toss(i))
			s.double(b, i, depth)
		}
		s.decide(i, s.chosen)
		lanes.Div(last.acceptance, last.acceptance, last.gradients)
	}
}

func (s *nuts) double(b *Block, chain, depth int) {
	// 1. Grow a branch as long as the trajectory. One that turns or diverges is left out.
	s.partWeight.Fill(math.Inf(-1))
	s.grow(b, chain, s.branch, depth)
	// 2. Move the draw to the branch with probability min(1, its weight / the old weight).
	kernel.AcceptanceRatio(s.odds, s.partWeight, s.wholeWeight)
	moves := s.toss(chain)
	kernel.CopyWhere(s.chosen.Position, s.candidate.Position, moves)
	lanes.Max(s.y.Odds, s.y.Odds, moves)
	// 3. Stop if the whole has made a U-turn.
	lanes.LogAddExp(s.wholeWeight, s.wholeWeight, s.partWeight)
	s.join(s.whole, s.branch)
}

// plant starts a trajectory of one point, at the chain with this index.
func (s *nuts) plant(chain int) {
	s.launch(chain)
	copy(s.far.Record.Flat(), s.z.Record.Flat())
	copy(s.size, s.step.Value)
	s.whole.start(s.z)
	s.going.Fill(1)
	// The odds become 1 once the draw has moved.
	for _, v := range []lanes.Vec{s.wholeWeight, s.y.Odds, s.last[chain].acceptance, s.last[chain].divergent, s.last[chain].gradients} {
		clear(v)
	}
}

// toss returns 1 with the probability min(1, odds) in the lanes that are going, and 0 elsewhere.
func (s *nuts) toss(chain int) lanes.Vec {
	s.random[chain].Uniforms(s.uniform, s.going)
	for lane, u := range s.uniform.Flat() {
		s.flag[lane] = s.going[lane] * indicator(u < s.odds[lane])
	}
	return s.flag
}

// reverse makes the trajectory grow at its other end, in the lanes where flag is 1.
func (s *nuts) reverse(flag lanes.Vec) {
	for _, pair := range [][2]*lanes.Mat{{s.z.Record, s.far.Record}, {s.whole.first.motion, s.whole.last.motion}} {
		held := s.scratch.Slice(0, pair[0].Rows())
		kernel.CopyWhere(held, pair[0], flag)
		kernel.CopyWhere(pair[0], pair[1], flag)
		kernel.CopyWhere(pair[1], held, flag)
	}
	for lane, reversed := range flag {
		s.size[lane] *= 1 - reversed - reversed
	}
}

// grow makes dst a subtree of 2^depth steps.
func (s *nuts) grow(b *Block, chain int, dst span, depth int) {
	if depth == 0 {
		s.leaf(b, chain)
		dst.start(s.z)
		return
	}
	if s.grow(b, chain, dst, depth-1); slices.Contains(s.going, 1) {
		s.grow(b, chain, s.halves[depth], depth-1)
		s.join(dst, s.halves[depth])
	}
}

// leaf takes one leapfrog step. Its end becomes the candidate in proportion to its weight in the branch.
func (s *nuts) leaf(b *Block, chain int) {
	lanes.Mul(s.moving, s.size, s.going)
	lanes.Affine(s.half, s.moving, 0.5, 0)
	s.metric.Kick(s.z, s.half)
	s.metric.Drift(s.z, s.moving)
	s.evaluate(b, s.z.LogDensity, s.moving)
	s.metric.Kick(s.z, s.half)
	s.metric.Energy(s.energy, s.z)

	last, weight := s.last[chain], s.energy
	lanes.Sub(weight, s.initial, s.energy)
	lanes.Exp(s.odds, weight)
	for lane, going := range s.going {
		if going == 1 {
			last.gradients[lane]++
			last.acceptance[lane] += probability(s.odds[lane])
			last.divergent[lane] = indicator(!(weight[lane] >= -divergence))
			s.going[lane] -= last.divergent[lane]
		}
	}
	lanes.LogAddExp(s.partWeight, s.partWeight, weight)
	kernel.AcceptanceRatio(s.odds, weight, s.partWeight)
	kernel.CopyWhere(s.candidate.Position, s.z.Position, s.toss(chain))
}

// start makes the span the one point z.
func (a span) start(z *hamiltonian.Point) {
	copy(a.first.motion.Flat(), z.Motion.Flat())
	copy(a.last.motion.Flat(), z.Motion.Flat())
	copy(a.sum.Flat(), z.Momentum.Flat())
}

// join extends a by the span that follows it. It stops the lanes in which the two make a
// U-turn, or either does with the nearest point of the other.
func (s *nuts) join(a, next span) {
	kernel.StopAtUTurn(s.going, a.first.velocity, next.last.velocity, a.sum, next.sum)
	kernel.StopAtUTurn(s.going, a.first.velocity, next.first.velocity, a.sum, next.first.momentum)
	kernel.StopAtUTurn(s.going, a.last.velocity, next.last.velocity, a.last.momentum, next.sum)
	lanes.Add(a.sum.Flat(), a.sum.Flat(), next.sum.Flat())
	copy(a.last.motion.Flat(), next.last.motion.Flat())
}

func (s *nuts) Code(c *state.Coder) {
	c.Values(s.dynamics)
	for _, random := range s.random {
		c.Values(random)
	}
}
