package samplers

import (
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Block is the chains of several replicates that step together, one replicate to a lane.
type Block struct {
	Dimension, Width int
	Chains           []*Chain
	// Iteration is t, the step in progress or last made, from 1.
	Iteration int
	// Evaluations counts each replicate's calls of the target.
	Evaluations int

	density forward.Density
	err     error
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

// NewBlock starts a chain of every replicate at each of starts. A nil start is
// drawn afresh for each replicate.
func NewBlock(target forward.Target, replicates lanes.Replicates, starts [][]float64) (*Block, error) {
	density, err := target.Open(replicates)
	if err != nil {
		return nil, err
	}
	b := &Block{Dimension: len(target.Variables()), Width: replicates.Count, density: density}
	for i, start := range starts {
		c := b.newChain(replicates.Streams("chain", i))
		if start != nil {
			c.X = lanes.Repeat(start, b.Width)
		} else {
			disperse(c.X, replicates.Streams("start", i))
		}
		if b.Evaluate(c.LogDensity, c.X); b.err != nil {
			return nil, b.err
		}
		for lane, logDensity := range c.LogDensity {
			if math.IsNaN(logDensity) || math.IsInf(logDensity, 0) {
				return nil, fmt.Errorf("the log density is %v at %v, where chain %d starts; start it where the density is positive", logDensity, c.X.Column(nil, lane), i+1)
			}
		}
		b.Chains = append(b.Chains, c)
	}
	return b, nil
}

// disperse draws each coordinate from (-2, 2).
func disperse(x *lanes.Mat, random *lanes.Streams) {
	random.Uniforms(x)
	lanes.Affine(x.Flat(), x.Flat(), 4, -2)
}

// Advance makes one iteration of the sampler.
func (b *Block) Advance(s Sampler) error {
	b.Iteration++
	s.Move(b)
	s.Adapt(b)
	return b.err
}

// Evaluate puts the target's log density at x in dst. If the target fails, the
// iteration runs to its end without calling it again, and Advance returns the error.
func (b *Block) Evaluate(dst lanes.Vec, x *lanes.Mat) {
	if b.err == nil {
		b.err = b.density.Evaluate(dst, x)
		b.Evaluations++
	}
}

// Vec returns a zero for each lane.
func (b *Block) Vec() lanes.Vec { return lanes.NewVec(b.Width, 0) }

// Mat returns a column of zeros for each lane.
func (b *Block) Mat(rows int) *lanes.Mat { return lanes.NewMat(rows, b.Width) }
