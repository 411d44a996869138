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

// Then come wide tries, in rounds of wideRound, in which the coordinates shrink or grow by random
// factors whose limit rises to e^widest. They go on for about startSeconds.
const wideRound, widest, startSeconds = 900, 12, 0.2

// mostTries is the number of all tries. An outside target, which may be slow or frail, gets only the mildest wide ones.
func mostTries(traits forward.Traits) int {
	const trySeconds = 2e-6
	if traits.Outside {
		return 2 * startTries
	}
	return startTries + max(int(startSeconds/(trySeconds+traits.Seconds)), wideRound)
}

// drawStart fills u with the coordinates of the given try, counted from 0. Every other wide try shifts and
// scales all coordinates alike, since a constraint such as sum(x) < 1 needs them all to be small at once.
func drawStart(u *lanes.Mat, random *lanes.Streams, try int) {
	centred := func(rows int, reach float64) *lanes.Mat {
		draws := lanes.NewMat(rows, u.Width())
		random.Uniforms(draws)
		lanes.Affine(draws.Flat(), draws.Flat(), 2*reach, -reach)
		return draws
	}
	if copy(u.Flat(), centred(u.Rows(), modes.Dispersal).Flat()); try < startTries {
		return
	}
	alike := try%2 == 1
	shift, factors := centred(1, 2*modes.Dispersal), centred(u.Rows(), float64(widest*math.Sqrt(float64((try-startTries)%wideRound)/wideRound)))
	lanes.Exp(factors.Flat(), factors.Flat())
	for i := range u.Rows() {
		if row := u.Row(i); alike {
			lanes.Add(row, row, shift.Row(0))
			lanes.Mul(row, row, factors.Row(0))
		} else {
			lanes.Mul(row, row, factors.Row(i))
		}
	}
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
		if try == mostTries(b.traits) {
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
				b.extra[lane]++
			}
			// If no try succeeds, the first is the one to show.
			if notFinite(before) && (try == 0 || !notFinite(logDensity[lane])) {
				c.X.SetColumn(lane, u.Column(nil, lane))
				c.LogDensity[lane] = logDensity[lane]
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
