package samplers

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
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
	b.extra, b.undefined = b.Vec(), undefined{b.Vec(), b.Mat(b.Dimension)}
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

// A dispersed start is drawn from within [modes.Dispersal] of 0 in unconstrained coordinates, up
// to startTries times. Both are as in Stan.
const startTries = 100

// Then come wideTries more, in which each coordinate shrinks or grows by a random
// factor whose limit rises to e^widest. An outside target, which may be slow, gets none.
const wideTries, widest = 900, 12

// drawStart fills u with the coordinates of the given try, counted from 0.
func drawStart(u *lanes.Mat, random *lanes.Streams, try int) {
	random.Uniforms(u)
	lanes.Affine(u.Flat(), u.Flat(), 2*modes.Dispersal, -modes.Dispersal)
	if try < startTries {
		return
	}
	factors, limit := u.Clone(), float64(widest*math.Sqrt(float64(try-startTries)/wideTries))
	random.Uniforms(factors)
	lanes.Affine(factors.Flat(), factors.Flat(), 2*limit, -limit)
	lanes.Exp(factors.Flat(), factors.Flat())
	lanes.Mul(u.Flat(), u.Flat(), factors.Flat())
}

// disperse draws each lane's start until the density there is finite.
func (b *Block) disperse(c *Chain, random *lanes.Streams) (err error) {
	target, space := b.Target, b.Target.Space()
	u, x, logDensity := b.Mat(b.Dimension), b.Mat(len(space.Names())), b.Vec()
	nowhere := lanes.NewVec(b.Dimension, math.NaN())
	c.LogDensity.Fill(math.NaN())
	for try := 0; slices.ContainsFunc(c.LogDensity, notFinite); try++ {
		// The noise of a lane that has its start must not move on while others look for theirs.
		// An outside target passes over a lane that is withheld; any other is opened a second time.
		if try == 1 && b.traits.Noisy && !b.traits.Outside {
			if target, err = forward.Open(b.source, b.replicates); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, target.Close()) }()
		}
		if try == startTries+wideTries || try == startTries && b.traits.Outside {
			lane := slices.IndexFunc(c.LogDensity, notFinite)
			return fmt.Errorf("the log density is %v at %s; no dispersed start did better, so give starts where the density is positive", c.LogDensity[lane], b.describe(c.X, lane))
		}
		drawStart(u, random, try)
		space.Unconstrained().Forward(x, b.Vec(), u)
		target.Transform().Inverse(u, x)
		for lane, before := range c.LogDensity {
			if !notFinite(before) {
				u.SetColumn(lane, nowhere)
			}
		}
		if err := target.Evaluate(logDensity, u); err != nil {
			return err
		}
		for lane, before := range c.LogDensity {
			if notFinite(before) {
				c.X.SetColumn(lane, u.Column(nil, lane))
				c.LogDensity[lane] = logDensity[lane]
				b.extra[lane]++
			}
		}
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
