package samplers

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

var errNoStart = errors.New("no dispersed start did better, so give starts where the density is positive")

// disperse draws each lane's start until the density there is finite.
func (b *Block) disperse(c *Chain, random *lanes.Streams) (err error) {
	target, space := b.Target, b.Target.Space()
	u, x, logDensity := b.Mat(b.Dimension), b.Mat(len(space.Names())), b.Vec()
	starts := newStartDrawer(b, random)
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
		if try == starts.tries {
			lane := slices.IndexFunc(c.LogDensity, notFinite)
			return fmt.Errorf("the log density is %v at %s; %w", c.LogDensity[lane], b.describe(c.X, lane), errNoStart)
		}
		starts.draw(x, try)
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

// A dispersed start is drawn from within [modes.Dispersal] of 0 in unconstrained coordinates, up
// to nearTries times. Both are as in Stan.
const nearTries = 100

// Then come wide tries, in rounds of wideRound, in which the coordinates shrink or grow by random
// factors whose limit rises to e^widest. They go on for about startSeconds.
const wideRound, widest, startSeconds = 900, 12, 0.2

// A startDrawer draws the points that a chain's lanes try, one after another, until they have a density.
type startDrawer struct {
	block  *Block
	random *lanes.Streams
	// tries counts them all. From varied on, two in three are of other kinds than the wide.
	tries, varied int
	// prior is opened when it is first needed, with a stream for each lane.
	prior   forward.Prior
	streams []*lanes.Streams
}

func newStartDrawer(b *Block, random *lanes.Streams) *startDrawer {
	const trySeconds = 2e-6
	// An outside target, which may be slow or frail, gets only the mildest wide tries.
	if b.traits.Outside {
		return &startDrawer{block: b, random: random, tries: 2 * nearTries, varied: nearTries}
	}
	return &startDrawer{block: b, random: random, tries: nearTries + max(int(startSeconds/(trySeconds+b.traits.Seconds)), 2*wideRound), varied: nearTries + wideRound}
}

// draw fills x with the points of the given try, counted from 0.
func (s *startDrawer) draw(x *lanes.Mat, try int) {
	b := s.block
	u := s.centred(b.Dimension, modes.Dispersal)
	if try >= nearTries {
		s.widen(u, try, try >= s.varied && try%3 == 1)
	}
	b.Target.Space().Unconstrained().Forward(x, b.Vec(), u)
	if bayesian, ok := b.source.(forward.Bayesian); ok && try >= s.varied && try%3 == 2 {
		s.drawFromPrior(x, bayesian)
	}
}

func (s *startDrawer) centred(rows int, reach float64) *lanes.Mat {
	draws := s.block.Mat(rows)
	s.random.Uniforms(draws)
	lanes.Affine(draws.Flat(), draws.Flat(), 2*reach, -reach)
	return draws
}

// widen scales each coordinate by a factor of its own. Or it shifts and scales them all
// alike, since a constraint such as sum(x) < 1 needs them all to be small at once.
func (s *startDrawer) widen(u *lanes.Mat, try int, alike bool) {
	factors := s.centred(u.Rows(), float64(widest*math.Sqrt(float64((try-nearTries)%wideRound)/wideRound)))
	if lanes.Exp(factors.Flat(), factors.Flat()); !alike {
		lanes.Mul(u.Flat(), u.Flat(), factors.Flat())
		return
	}
	shift := s.centred(1, 2*modes.Dispersal)
	for i := range u.Rows() {
		lanes.Add(u.Row(i), u.Row(i), shift.Row(0))
		lanes.Mul(u.Row(i), u.Row(i), factors.Row(0))
	}
}

// drawFromPrior replaces the parameters that have a prior.
func (s *startDrawer) drawFromPrior(x *lanes.Mat, target forward.Bayesian) {
	if b := s.block; s.prior == nil {
		s.prior = target.OpenPrior(1)
		for lane := range b.Width {
			s.streams = append(s.streams, b.replicates.OfChains().Lane(lane).Streams("prior start", len(b.Chains)))
		}
	}
	for lane, stream := range s.streams {
		point := lanes.Repeat(x.Column(nil, lane), 1)
		s.prior.Draw(point, stream)
		x.SetColumn(lane, point.Flat())
	}
}
