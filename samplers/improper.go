package samplers

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

const (
	// A coordinate is remote beyond this. It may just be large, so the density is probed
	// farther times as far out, where a proper one is lower by more than 1/x is: by tailFall.
	// A power of 2 keeps any exact relation between the coordinates.
	remote, farther, tailFall = 1e12, 0x1p100, 100 * math.Ln2
	// The log of a parameter's distance from its bound is probed at the brink, where the parameter is about to round
	// onto the bound. If the density has not fallen there, it is probed pastBrink farther on, and at farLog.
	pastBrink, farLog = 64, 0x1p40
	// Along a flat ridge, such as that of a + b, a chain runs until rounding stops it. It
	// then roams by a share of its size, though a nudge far smaller takes it off the ridge.
	// Or it stands still, where even its last few bits do.
	roam, nudge, rounding = 1e-3, 1e-10, 0x1p-46
	// highest is a log density so high that rounding leaves nothing of its shape.
	highest = 1e16
	// leastFall is the least change in the log density that a probe counts as a fall.
	leastFall = 1
)

// CheckProper returns an error if the chains show that the target is improper. Call it now
// and then during a run, and with last set at its end, when it also looks where no chain has gone.
func (r *Run) CheckProper(last bool) error {
	// An energy may well be level far from its minimum, and differences of a noisy density tell nothing.
	_, optimises := r.Sampler.(Optimiser)
	probing := !optimises && !r.traits.Noisy
	for i, c := range r.Chains {
		if lane := slices.IndexFunc(c.LogDensity, func(v float64) bool { return math.IsInf(v, 1) }); lane >= 0 {
			return fmt.Errorf("chain %d reached a point where the log density is +Inf: %s", r.chainNumber(i, lane), r.describe(c.X, lane))
		}
		if len(c.settled) == 0 && r.Iteration > r.BurnIn {
			c.settled = slices.Clone(c.X.Flat())
		}
		if lane := r.runaway(c, probing); lane >= 0 {
			return r.improper(i, lane, "ran off to")
		}
		if probing && r.rescaled() {
			if err := r.checkBrinks(i); err != nil {
				return err
			}
		}
	}
	// These probes cost d². A linear sampler learns its scales, and so runs off by itself.
	if last && probing && r.traits.Vectorised && !IsLinear(r.algorithm) {
		if lane := r.adrift(r.Chains[0]); lane >= 0 {
			return r.improper(0, lane, "is drifting where the density never falls, at")
		}
	}
	return r.err
}

// FlatNeck reports whether the warm-up of the block's i-th replicate found a funnel whose mass does not
// fall towards its neck. That is a sign of an improper target, but a very vague prior gives it too.
func (b *Block) FlatNeck(i int) bool {
	first, end := b.LanesOf(i)
	return b.guess != nil && b.guess.funnels.FlatNeck(first, end)
}

// chainNumber numbers a lane of one of the block's chains among its replicate's chains, from 1.
func (b *Block) chainNumber(chain, lane int) int { return chain + lane%max(b.replicates.Chains, 1) + 1 }

func (b *Block) improper(chain, lane int, how string) error {
	x, _ := b.Target.Point(b.Chains[chain].X)
	return fmt.Errorf("chain %d %s %s; the target may be improper, so give each parameter a proper prior or bounds",
		b.chainNumber(chain, lane), how, b.Target.Space().Describe(x.Column(nil, lane)))
}

// runaway returns a lane in which the chain has gone where no proper target has mass, or -1.
func (b *Block) runaway(c *Chain, probing bool) int {
	x, _ := b.Target.Point(c.X)
	if at := slices.IndexFunc(x.Flat(), func(v float64) bool { return !(math.Abs(v) < modes.Farthest) }); at >= 0 {
		return at % b.Width
	}
	if lane := slices.IndexFunc(c.LogDensity, func(v float64) bool { return v > highest }); lane >= 0 {
		return lane
	}
	if !probing || !slices.ContainsFunc(c.X.Flat(), func(v float64) bool { return math.Abs(v) > remote }) {
		return -1
	}
	further := b.probe(c, func(lane int) ([]float64, float64) {
		if !b.affords(lane) {
			return nil, 0
		}
		return beyond(c.X.Column(nil, lane)), tailFall + leastFall
	})
	if lane := slices.Index(further, level); lane >= 0 || len(c.settled) == 0 {
		return lane
	}
	settled := lanes.Vec(c.settled).Fold(b.Width)
	return slices.Index(b.probe(c, func(lane int) ([]float64, float64) {
		if !b.affords(lane) {
			return nil, 0
		}
		return nudged(c.X.Column(nil, lane), settled.Column(nil, lane)), leastFall
	}), fallen)
}

// checkBrinks returns an error if a chain is near a bound, and its density is no lower at the brink and either
// never falls or is cut off there by the arithmetic.
func (b *Block) checkBrinks(chain int) error {
	c, sides := b.Chains[chain], b.Target.Space().Sides()
	results := slices.Repeat([]probeResult{level}, b.Width)
	probe := func(past, fall float64) []probeResult {
		return b.probe(c, func(lane int) ([]float64, float64) {
			if results[lane] != level {
				return nil, 0
			}
			return pastBrinks(c.X.Column(nil, lane), sides, past), fall
		})
	}
	if results = probe(0, leastFall); !slices.Contains(results, level) {
		return nil
	}
	if lane := slices.Index(probe(farLog, leastFall), level); lane >= 0 {
		return b.improper(chain, lane, "ran off to")
	}
	if lane := slices.Index(probe(pastBrink, math.MaxFloat64), fallen); lane >= 0 {
		x, _ := b.Target.Point(c.X)
		return fmt.Errorf("chain %d reached %s, and the density has not fallen where a double can no longer tell a parameter from its bound; "+
			"the target may be improper, and if not, make the log of that distance the parameter", b.chainNumber(chain, lane), b.Target.Space().Describe(x.Column(nil, lane)))
	}
	return nil
}

// pastBrinks moves the coordinates that have gone a third of the way to a brink so far past it. It returns nil if there are none.
func pastBrinks(u []float64, sides []forward.Side, past float64) (probe []float64) {
	for i, side := range sides {
		if u[i] < side.LowBrink/3 {
			probe, u[i] = u, min(u[i], side.LowBrink-past)
		} else if u[i] > side.HighBrink/3 {
			probe, u[i] = u, max(u[i], side.HighBrink+past)
		}
	}
	return probe
}

// adrift returns a lane in which the density never falls along some coordinate, or -1. A walk with a fixed
// step drifts that way too slowly to run off. The probes lie at several distances, because the
// nearer may be within a wide target, and rounding can spoil the farther. They are not charged.
func (b *Block) adrift(c *Chain) int {
	defer copy(b.extra, slices.Clone(b.extra))
	for i := range 2 * b.Dimension {
		coordinate, side := i/2, float64(i%2*2-1)
		results := slices.Repeat([]probeResult{level}, b.Width)
		for _, times := range []float64{0x1p10, 0x1p20, farther} {
			if !slices.Contains(results, level) {
				break
			}
			results = b.probe(c, func(lane int) ([]float64, float64) {
				if results[lane] != level {
					return nil, 0
				}
				u := c.X.Column(nil, lane)
				u[coordinate] = side * times * max(math.Abs(u[coordinate]), 1)
				return u, leastFall
			})
		}
		if lane := slices.Index(results, level); lane >= 0 {
			return lane
		}
	}
	return -1
}

// A probeResult tells how the density at a probe stands to that at the chain's state.
type probeResult int

const (
	unasked probeResult = iota
	level
	fallen
)

// probe evaluates the point that where gives for each lane, if any, and tells whether the log density there is lower by more than fall.
func (b *Block) probe(c *Chain, where func(lane int) (u []float64, fall float64)) []probeResult {
	results, probes, logDensity, floor := make([]probeResult, b.Width), b.Mat(b.Dimension), b.Vec(), b.Vec()
	probes.Flat().Fill(math.NaN())
	for lane := range results {
		if u, fall := where(lane); u != nil {
			results[lane], floor[lane] = fallen, c.LogDensity[lane]-fall
			probes.SetColumn(lane, u)
			b.extra[lane]++
		}
	}
	if slices.Contains(results, fallen) {
		b.ask(b.Target, logDensity, probes)
	}
	for lane, result := range results {
		if b.err != nil {
			results[lane] = unasked
		} else if result == fallen && logDensity[lane] >= floor[lane] {
			results[lane] = level
		}
	}
	return results
}

// nudged moves the first remote coordinate a little. It returns nil if there is none.
func nudged(u, settled []float64) []float64 {
	i := slices.IndexFunc(u, func(v float64) bool { return math.Abs(v) > remote })
	switch {
	case i < 0:
		return nil
	case math.Abs(u[i]-settled[i]) > roam*math.Abs(u[i]):
		u[i] *= 1 + nudge
	default:
		u[i] *= 1 + rounding
	}
	return u
}

// beyond moves the remote coordinates farther out. It returns nil if there are none.
func beyond(u []float64) (probe []float64) {
	for i, v := range u {
		if math.Abs(v) > remote {
			probe, u[i] = u, v*farther
		}
	}
	return probe
}
