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

// NewBlock starts a chain of every replicate at each of starts, which hold the
// target's parameters. A nil start is drawn afresh for each replicate. The caller closes the block.
func NewBlock(target forward.Target, replicates lanes.Replicates, starts [][]float64) (*Block, error) {
	chart, err := forward.Open(target, replicates)
	if err != nil {
		return nil, err
	}
	b := &Block{Dimension: chart.Space.Dimension(), Width: replicates.Count, Chart: chart, replicates: replicates}
	b.extra, b.undefined, b.firstUndefined = b.Vec(), b.Vec(), b.Mat(b.Dimension)
	_, b.outside = target.(forward.Outside)
	if noisy, ok := target.(forward.Noisy); ok {
		b.noisy = noisy.Noisy()
	}
	for i, start := range starts {
		c := b.newChain(replicates.Streams("chain", i))
		if err := b.place(target, c, start, replicates.Streams("start", i)); err != nil {
			return nil, errors.Join(fmt.Errorf("chain %d cannot start: %w", i+1, err), b.Close())
		}
		b.Chains = append(b.Chains, c)
		b.watch(c, len(target.Variables()))
	}
	b.follow()
	return b, nil
}

// place puts a chain at start or, if that is nil, disperses it.
func (b *Block) place(target forward.Target, c *Chain, start []float64, random *lanes.Streams) error {
	if c.dispersed = start == nil; c.dispersed {
		return b.disperse(target, c, random)
	}
	if err := b.Chart.Space.Check(start); err != nil {
		return err
	}
	b.Chart.Space.Coordinates(c.X, lanes.Repeat(start, b.Width), b.Chart.Scale)
	if err := b.Chart.Evaluate(c.LogDensity, c.X); err != nil {
		return err
	}
	b.evaluations++
	if lane := slices.IndexFunc(c.LogDensity, notFinite); lane >= 0 {
		return fmt.Errorf("the log density is %v at %s; start it where the density is positive", c.LogDensity[lane], b.describe(c.X, lane))
	}
	return nil
}

// A dispersed start is drawn from within [modes.Dispersal] of 0 on the unbounded scale, up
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
func (b *Block) disperse(target forward.Target, c *Chain, random *lanes.Streams) (err error) {
	chart, space := b.Chart, b.Chart.Space
	u, x, logDensity := b.Mat(b.Dimension), b.Mat(len(space.Names())), b.Vec()
	nowhere := lanes.NewVec(b.Dimension, math.NaN())
	c.LogDensity.Fill(math.NaN())
	for try := 0; slices.ContainsFunc(c.LogDensity, notFinite); try++ {
		// The noise of a lane that has its start must not move on while others look for theirs.
		// An outside target passes over a lane that is withheld; any other is opened a second time.
		if try == 1 && b.noisy && !b.outside {
			if chart, err = forward.Open(target, b.replicates); err != nil {
				return err
			}
			defer func() { err = errors.Join(err, chart.Close()) }()
		}
		if try == startTries+wideTries || try == startTries && b.outside {
			lane := slices.IndexFunc(c.LogDensity, notFinite)
			return fmt.Errorf("the log density is %v at %s; no dispersed start did better, so give starts where the density is positive", c.LogDensity[lane], b.describe(c.X, lane))
		}
		drawStart(u, random, try)
		space.Point(x, b.Vec(), u, forward.Unbounded)
		space.Coordinates(u, x, b.Chart.Scale)
		for lane, before := range c.LogDensity {
			if !notFinite(before) {
				u.SetColumn(lane, nowhere)
			}
		}
		if err := chart.Evaluate(logDensity, u); err != nil {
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
		kernel.AddJacobian(c.LogDensity, logJacobian)
	}
}
