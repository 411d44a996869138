package samplers

import (
	"errors"
	"fmt"
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// NewBlock starts a chain of every replicate at each of starts, which hold the
// target's parameters. A nil start is drawn afresh for each replicate. The caller closes the block.
func NewBlock(target forward.Target, replicates lanes.Replicates, starts [][]float64) (*Block, error) {
	chart, err := forward.Open(target, replicates)
	if err != nil {
		return nil, err
	}
	b := &Block{Dimension: chart.Space.Dimension(), Width: replicates.Count, Chart: chart}
	for i, start := range starts {
		c := b.newChain(replicates.Streams("chain", i))
		if err := b.place(c, start, replicates.Streams("start", i)); err != nil {
			return nil, errors.Join(fmt.Errorf("chain %d cannot start: %w", i+1, err), b.Close())
		}
		b.Chains = append(b.Chains, c)
		if variables := len(target.Variables()); variables != b.Dimension || !chart.Space.Free() {
			b.witnesses = append(b.witnesses, b.newWitness(c, variables))
		}
	}
	b.follow()
	return b, nil
}

// place puts a chain at start or, if that is nil, anywhere in (-2, 2)ᵈ on the unbounded scale.
func (b *Block) place(c *Chain, start []float64, random *lanes.Streams) error {
	space := b.Chart.Space
	x := b.Mat(len(space.Names()))
	if start == nil {
		random.Uniforms(c.X)
		lanes.Affine(c.X.Flat(), c.X.Flat(), 4, -2)
		space.Point(x, b.Vec(), c.X, forward.Unbounded)
	} else {
		if err := space.Check(start); err != nil {
			return err
		}
		x = lanes.Repeat(start, b.Width)
	}
	space.Coordinates(c.X, x, b.Chart.Scale)
	if b.Evaluate(c.LogDensity, c.X); b.err != nil {
		return b.err
	}
	for lane, logDensity := range c.LogDensity {
		if math.IsNaN(logDensity) || math.IsInf(logDensity, 0) {
			return fmt.Errorf("the log density is %v at %s; start it where the density is positive", logDensity, space.Describe(x.Column(nil, lane)))
		}
	}
	return nil
}

// Unbind moves the chains, where they stand, to the scale on which no parameter has bounds.
func (b *Block) Unbind() {
	if b.Chart.Scale == forward.Unbounded {
		return
	}
	b.Chart.Scale = forward.Unbounded
	for i, w := range b.witnesses {
		c := b.Chains[i]
		b.Chart.Space.Coordinates(c.X, w.parameters, forward.Unbounded)
		_, logJacobian := b.Chart.Point(c.X)
		lanes.AddJacobian(c.LogDensity, logJacobian)
	}
}
