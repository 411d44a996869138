package samplers

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A Block is chains that step together. A lane holds one replicate, with a [Chain] for each of
// its chains, which share their adaptation. In a fit, each chain has a lane of its own instead.
type Block struct {
	Dimension, Width int
	Chains           []*Chain
	// Iteration is t, the step in progress or last made, from 1. Those up to BurnIn are not kept.
	Iteration, BurnIn int
	// Target is the density in the coordinates that the chains move in.
	Target *forward.Transformed

	source     forward.Target
	traits     forward.Traits
	replicates lanes.Replicates
	// guess is what the warm-up has found so far, for [Begin] to start a sampler from.
	guess *Guess
	// journal, if set, sees the evaluations of the search.
	journal  Journal
	observer observer
	// evaluations counts the calls of the target for all lanes, and extra how many more each lane made.
	evaluations int
	extra       lanes.Vec
	// gradients and extraGradients count those among them that had a gradient.
	gradients      int
	extraGradients lanes.Vec
	// calls also counts those of searches and probes.
	calls int
	// spending is nil without a budget.
	spending  *spending
	undefined undefined
	err       error
}

// Width returns the number of lanes that is fastest in d dimensions: as many as
// spread the cost of a kernel's call, and as few as keep a block in the near caches.
func Width(d int) int {
	switch {
	case d <= 3:
		return 64
	case d <= 16:
		return 32
	case d <= 32:
		return 16
	default:
		return 8
	}
}

// Advance makes one iteration of the sampler.
func (b *Block) Advance(s Sampler) error {
	b.Iteration++
	if b.spending == nil {
		s.Move(b)
	} else {
		b.spending.move(b, s)
	}
	s.Adapt(b)
	b.follow()
	return b.err
}

// Close releases what the target holds for this block.
func (b *Block) Close() error { return b.Target.Close() }

// Evaluate puts the target's log density at x in dst, or -Inf where it is undefined.
// If the target fails, the iteration runs to its end without calling it again,
// and Advance returns the error.
func (b *Block) Evaluate(dst lanes.Vec, x *lanes.Mat) {
	if b.err == nil {
		x = b.charge(x)
		b.err = b.Target.Evaluate(dst, x)
		b.undefined.reject(dst, x)
	}
}

// EvaluateUnless is Evaluate for the lanes where skip is 0. The others are not charged,
// and their x becomes NaN, which tells a costly target to pass them by.
func (b *Block) EvaluateUnless(skip, dst lanes.Vec, x *lanes.Mat) {
	kernel.MaskLanes(x, b.extra, skip)
	b.Evaluate(dst, x)
}

// Fail makes the iteration end with an error, as a failure of the target does.
func (b *Block) Fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

// Err returns the error that the block has met, as in deriving variables after its last step.
func (b *Block) Err() error { return b.err }

// Evaluations counts the calls of the target for the block's i-th replicate, with those of the warm-up.
func (b *Block) Evaluations(i int) (count int) {
	first, end := b.LanesOf(i)
	for _, extra := range b.extra[first:end] {
		count += b.evaluations + int(extra)
	}
	return count
}

// LanesOf returns the lanes of the block's i-th replicate, from first up to, but without, end.
func (b *Block) LanesOf(i int) (first, end int) {
	return i * b.lanesEach(), (i + 1) * b.lanesEach()
}

// lanesEach is the number of lanes that a replicate has.
func (b *Block) lanesEach() int { return max(b.replicates.Chains, 1) }

// Streams opens a random stream for each lane, apart from the chains' own. The purpose tells it from others.
func (b *Block) Streams(purpose string, chain int) *lanes.Streams {
	return b.replicates.OfChains().Streams(purpose, chain)
}

// MaskedStreams is like Streams, for a sampler whose lanes draw varying counts of numbers.
func (b *Block) MaskedStreams(purpose string, chain int) *lanes.MaskedStreams {
	return b.replicates.OfChains().MaskedStreams(purpose, chain)
}

// Vec returns a zero for each lane.
func (b *Block) Vec() lanes.Vec { return lanes.NewVec(b.Width, 0) }

// Mat returns a column of zeros for each lane.
func (b *Block) Mat(rows int) *lanes.Mat { return lanes.NewMat(rows, b.Width) }

// Code implements [state.Value].
func (b *Block) Code(c *state.Coder) {
	c.Ints(&b.Iteration, &b.evaluations, &b.gradients)
	c.Values(b.extra, b.extraGradients, b.undefined.count, b.undefined.first)
	for _, chain := range b.Chains {
		c.Values(chain)
	}
	if b.spending != nil {
		b.spending.code(c, b)
	}
	if density, ok := b.Target.Density().(state.Value); ok {
		c.Values(density)
	}
	if c.Restoring() {
		b.follow()
	}
}
