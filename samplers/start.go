package samplers

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// NewBlock starts a chain of every replicate at each of starts, which hold the target's parameters.
// A nil start is drawn afresh for each replicate. If the replicates' chains have lanes of their
// own, all starts or none are nil. The caller closes the block.
func NewBlock(target forward.Target, replicates lanes.Replicates, starts [][]float64) (*Block, error) {
	transformed, err := forward.Open(target, replicates)
	if err != nil {
		return nil, err
	}
	b := &Block{
		Dimension: transformed.Space().Dimension(), Width: replicates.Count, Target: transformed,
		source: target, traits: forward.TraitsOf(target), replicates: replicates,
	}
	b.extra, b.extraGradients, b.undefined = b.Vec(), b.Vec(), undefined{b.Vec(), b.Mat(b.Dimension)}
	for inTurn := range slices.Chunk(starts, max(replicates.Chains, 1)) {
		i := len(b.Chains)
		c := b.newChain(b.Streams("chain", i))
		if err := b.place(c, inTurn, b.Streams("start", i)); err != nil {
			return nil, errors.Join(fmt.Errorf("chain %d cannot start: %w", b.chainNumber(i, max(slices.IndexFunc(c.LogDensity, notFinite), 0)), err), b.Close())
		}
		b.Chains = append(b.Chains, c)
		b.observer.add(b, c)
	}
	b.follow()
	return b, nil
}

// place puts a chain's lanes at the starts in turn or, if they are nil, disperses them.
func (b *Block) place(c *Chain, starts [][]float64, random *lanes.Streams) error {
	if c.dispersed = starts[0] == nil; c.dispersed {
		return b.disperse(c, random)
	}
	for _, start := range starts {
		if err := b.Target.Space().Check(start); err != nil {
			return err
		}
	}
	x := b.Mat(len(starts[0]))
	for lane := range b.Width {
		x.SetColumn(lane, starts[lane%len(starts)])
	}
	b.Target.Transform().Inverse(c.X, x)
	if err := b.Target.Evaluate(c.LogDensity, c.X); err != nil {
		return err
	}
	b.evaluations++
	if lane := slices.IndexFunc(c.LogDensity, notFinite); lane >= 0 {
		return fmt.Errorf("the log density is %v at %s; start it where the density is positive", c.LogDensity[lane], b.describe(c.X, lane))
	}
	return nil
}

func notFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

// Unconstrain moves the chains, where they stand, to coordinates in which no parameter has bounds.
func (b *Block) Unconstrain() {
	b.Target = b.Target.Through(b.Target.Space().Unconstrained())
	for i, parameters := range b.observer.parameters {
		c := b.Chains[i]
		b.Target.Transform().Inverse(c.X, parameters)
		_, logJacobian := b.Target.Point(c.X)
		kernel.AddJacobian(c.LogDensity, logJacobian)
	}
}
