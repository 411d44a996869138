package samplers

import (
	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Block is the chains of several replicates that step together, one replicate to a lane.
type Block struct {
	Dimension, Width int
	Chains           []*Chain
	// Iteration is t, the step in progress or last made, from 1.
	Iteration int
	// Iterations and BurnIn are the run's, which a sampler's Start sizes its warm-up by.
	// Left at 0, they make Start check the settings and evaluate nothing.
	Iterations, BurnIn int
	// Chart is the target on the scale that the chains move on.
	Chart *forward.Chart

	replicates lanes.Replicates
	// The target may be [forward.Noisy], or [forward.Outside].
	noisy, outside bool
	// warps are those that the warm-up found.
	warps warps
	// observations has an entry for each chain. The witnesses, if there are any, keep them up to date.
	observations []Observation
	witnesses    []*witness
	// pilot steps in place of the sampler during the warm-up.
	pilot Sampler
	// evaluations counts the calls of the target for all lanes, and extra how many more each lane made.
	evaluations int
	extra       lanes.Vec
	// undefined counts each lane's undefined densities, of which the first was at firstUndefined.
	undefined      lanes.Vec
	firstUndefined *lanes.Mat
	err            error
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
	if b.pilot != nil {
		s = b.pilot
	}
	s.Move(b)
	s.Adapt(b)
	b.follow()
	return b.err
}

// Close releases what the target holds for this block.
func (b *Block) Close() error { return b.Chart.Close() }

// Evaluate puts the target's log density at x in dst, or -Inf where it is undefined.
// If the target fails, the iteration runs to its end without calling it again,
// and Advance returns the error.
func (b *Block) Evaluate(dst lanes.Vec, x *lanes.Mat) {
	if b.err == nil {
		b.err = b.Chart.Evaluate(dst, x)
		b.evaluations++
		b.rejectUndefined(dst, x)
	}
}

// EvaluateUnless is Evaluate for the lanes where skip is 0. The others are not charged,
// and their x becomes NaN, which tells a costly target to pass them by.
func (b *Block) EvaluateUnless(skip, dst lanes.Vec, x *lanes.Mat) {
	kernel.MaskLanes(x, b.extra, skip)
	b.Evaluate(dst, x)
}

// Evaluations counts a lane's calls of the target, with those of the warm-up.
func (b *Block) Evaluations(lane int) int { return b.evaluations + int(b.extra[lane]) }

// Vec returns a zero for each lane.
func (b *Block) Vec() lanes.Vec { return lanes.NewVec(b.Width, 0) }

// Mat returns a column of zeros for each lane.
func (b *Block) Mat(rows int) *lanes.Mat { return lanes.NewMat(rows, b.Width) }
