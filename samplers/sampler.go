// Package samplers holds the algorithms that move chains over a target. Each is
// written once, over the kernels of package lanes, for a block of replicates.
package samplers

import (
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// An Algorithm is the settings of one kind of sampler.
type Algorithm interface {
	// Start checks the settings and returns the sampler for the block.
	Start(b *Block) (Sampler, error)
}

// Costly is an algorithm whose step takes more than am's.
type Costly interface {
	// Cost returns a step's evaluations of the target in d dimensions, and its other work as a multiple of am's.
	Cost(d int) (evaluations, work float64)
}

// Cost is that of a [Costly] algorithm, or else am's.
func Cost(a Algorithm, d int) (evaluations, work float64) {
	if costly, ok := a.(Costly); ok {
		return costly.Cost(d)
	}
	return 1, 1
}

// Register adds a kind of sampler. The function defaults returns a pointer to fresh settings.
func Register(kind, summary string, defaults func() Algorithm) {
	setting.Register(kind, summary, defaults)
}

// A Sampler moves the chains of one block. An iteration is Move and then Adapt.
// If it is also a [state.Value], its chains can be resumed and extended.
type Sampler interface {
	// Move steps every chain once, by a transition that leaves the target invariant.
	Move(b *Block)
	// Adapt learns from the step that Move has just made.
	Adapt(b *Block)
}

// Regional is a sampler that splits space into regions.
type Regional interface {
	// Partition returns the regions that the lane's next step would use.
	Partition(lane int) Partition
}

// Adaptive is a sampler that can tell what it has learnt.
type Adaptive interface {
	// Adaptation returns what the lane has learnt so far. A "mean" and "covariance" are
	// those of the states, and a "proposal" is the covariance of a random walk's step.
	Adaptation(lane int) []Quantity
}

// A Reporter is a sampler that tells more of each step than whether it was accepted.
type Reporter interface {
	// Statistics returns those of the block's chain with this index. Every Move fills in their values.
	Statistics(chain int) []Statistic
}

// A Statistic is a named number for each lane, which describes a chain's last step.
type Statistic struct {
	Name   string
	Values lanes.Vec
}

// An Optimiser is a sampler that looks for a best point, and not for draws.
type Optimiser interface {
	// Estimate returns the variables at a lane's best point, which stand in for their means.
	Estimate(b *Block, lane int) []float64
	// Result returns what else its stage needs of a lane, after the last step.
	Result(lane int) state.Value
}
