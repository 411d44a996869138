package samplers

import (
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/hamiltonian"
	"github.com/roadrunner/roadrunner/state"
)

// AutoGradient is the method of a large, smooth fit, for a block in which each chain has a lane of its own.
// It is [HMC], on standardised effects if the target has any. Its burn-in begins with rounds of scouts, which
// warm up on their own. The chains go on from the scouts that lie farthest apart, and only then share what they learn.
type AutoGradient struct {
	// Retries counts the attempts before this one. Each has made the steps shorter.
	Retries int
	// Known holds where the chains of the last attempt ended. The first scouts set out from there.
	Known [][]float64
}

func (a *AutoGradient) hmc() *HMC {
	h := defaultHMC()
	h.Acceptance = []float64{0.8, 0.93, 0.98}[min(a.Retries, 2)]
	return h
}

// Cost implements [Costly].
func (a *AutoGradient) Cost(d int) (evaluations, work float64) {
	return gradientCosts(float64(float64(1+min(a.Retries, 2)) * usualSteps(d)))
}

// Points implements [Linear].
func (a *AutoGradient) Points(run Extent) float64 { return a.hmc().Points(run) }

// Erratic implements [Erratic].
func (*AutoGradient) Erratic() {}

// Each of the scoutRounds takes 1/roundDivisor of the burn-in. Only the first sets out from given starts.
const scoutRounds, roundDivisor = 4, 11

type autoGradient struct {
	*hmc
	// effects is nil if the target has none.
	effects *effects
	// scouts holds each replicate's. The present round ends at the iteration roundEnd, which is 0 after the last.
	scouts          [][]scout
	round, roundEnd int
	// before holds the log densities when the last third of the round began.
	before lanes.Vec
}

// Start implements [Algorithm].
func (a *AutoGradient) Start(b *Block) (Sampler, error) {
	h, err := a.hmc().start(b)
	if err != nil {
		return nil, err
	}
	if a.Retries == 0 {
		// A chain that is still on its way calls for very long trajectories, and a retry helps it more.
		h.mostSteps /= 4
	}
	s := &autoGradient{hmc: h, before: b.Vec(), scouts: make([][]scout, b.Width/b.lanesEach())}
	if s.effects, err = newEffects(b); s.effects != nil {
		s.target, s.chains = s.effects.target, []*Chain{s.effects.chain}
	}
	for lane := range min(len(a.Known), b.Width) {
		b.Chains[0].X.SetColumn(lane, a.Known[lane])
	}
	s.setOut(b, true)
	b.Fail(err)
	return s, b.err
}

// setOut starts afresh from where the block's chains have been put, with a round of scouts if wanted and there is time.
func (s *autoGradient) setOut(b *Block, scouting bool) {
	s.roundEnd, s.pooled = 0, b.lanesEach()
	if length := b.BurnIn / roundDivisor; scouting && length >= firstWindow {
		s.roundEnd, s.pooled = b.Iteration+length, 1
	}
	if s.effects != nil {
		s.effects.forget()
	}
	s.reread(b)
	s.forget(b, s.last[0].gradient)
}

// reread evaluates the block's chains where they stand.
func (s *autoGradient) reread(b *Block) {
	if s.effects == nil {
		s.readStates(b)
		return
	}
	s.effects.read(b)
	s.readStates(b)
	s.effects.write(b)
}

func (s *autoGradient) Move(b *Block) {
	if s.hmc.Move(b); s.effects != nil {
		s.effects.write(b)
	}
}

func (s *autoGradient) Adapt(b *Block) {
	if b.Iteration > b.BurnIn {
		return
	}
	until := lastWindowEnd(b)
	if s.roundEnd > 0 {
		until = s.roundEnd
	}
	if b.Iteration <= s.roundEnd-b.BurnIn/roundDivisor/3 {
		copy(s.before, b.Chains[0].LogDensity)
	}
	// The last window learns the metric of coordinates that no longer change.
	standardising := s.effects != nil && (s.roundEnd > 0 || s.schedule.End(until) < until)
	if standardising {
		s.effects.measure(b, s.last[0].gradient, s.y.Z)
	}
	if s.roundEnd == 0 {
		s.heedDivergences()
	}
	switch windowEnds := s.learn(b, s.chains, s.last, until); {
	case b.Iteration == s.roundEnd:
		s.endRound(b)
	case windowEnds && standardising:
		s.standardise(b)
	}
}

// heedDivergences shortens the steps of the chains that learn together, if one has diverged at their usual size.
// A few narrow regions, as in a horseshoe prior's tails, hardly show in the mean acceptance.
func (s *autoGradient) heedDivergences() {
	for lane, divergent := range s.last[0].divergent {
		for other := 0; other < s.pooled && divergent == 1 && s.step.Trusted(lane, s.size[lane]); other++ {
			s.step.RaiseGoal(lane - lane%s.pooled + other)
		}
	}
}

// standardise updates the effects' coordinates, whose scales are then about 1.
func (s *autoGradient) standardise(b *Block) {
	s.effects.update()
	s.reread(b)
	for lane, before := range s.shapes {
		s.shapes[lane] = hamiltonian.Shape{Scales: slices.Clone(before.Scales), Widest: before.Widest}
		for _, r := range s.effects.rows {
			lanes.Vec(s.shapes[lane].Scales[r.First:r.End]).Fill(1)
		}
	}
	s.metric = hamiltonian.NewMetric(s.shapes)
}

// endRound notes the scouts, and sends out others. One that is still climbing goes on instead, unless enough have arrived.
func (s *autoGradient) endRound(b *Block) {
	c, done := b.Chains[0], b.Vec()
	s.round++
	last := s.round == scoutRounds || b.Iteration >= b.BurnIn/2
	for lane, shape := range s.shapes {
		own := &s.scouts[lane/b.lanesEach()]
		if climbing := c.LogDensity[lane]-s.before[lane] > logDensityNoise(b.Dimension); climbing && len(*own) < b.lanesEach() && !last {
			continue
		}
		widths := slices.Clone(shape.Scales)
		if done[lane] = 1; s.effects != nil {
			lanes.Mul(widths, widths, s.effects.sd.Column(nil, lane))
		}
		*own = append(*own, newScout(c.X.Column(nil, lane), widths, c.LogDensity[lane]))
	}
	if !last {
		kernel.CopyWhere(c.X, b.scoutStarts(s.round), done)
		s.setOut(b, true)
		return
	}
	for i, scouts := range s.scouts {
		for j, picked := range farthestApart(scouts, b.lanesEach()) {
			c.X.SetColumn(i*b.lanesEach()+j, picked.u)
		}
	}
	clear(s.scouts)
	s.setOut(b, false)
}

func (s *autoGradient) Code(c *state.Coder) {
	if c.Values(s.hmc); s.effects != nil {
		c.Values(s.effects)
	}
	c.Values(s.before)
	c.Ints(&s.round, &s.roundEnd)
	for i := range s.scouts {
		state.List(c, &s.scouts[i], (*scout).code)
	}
}
