package samplers

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

const (
	// A coordinate is remote beyond this. It may just be large, so the density is probed
	// farther times as far out, where a proper one is lower by more than 1/x is: by tailFall.
	// A power of 2 keeps any exact relation between the coordinates.
	remote, farther, tailFall = 1e12, 0x1p100, 100 * math.Ln2
	// The log of a parameter's distance from its bound is remote below nearBound. It
	// is probed at the brink, just short of underflow, where a density that has not
	// fallen is cut off only by the arithmetic.
	nearBound, brink = -230, -700
	// Along a flat ridge, such as that of a + b, a chain runs until rounding stops it. It
	// then roams by a share of its size, though a nudge far smaller takes it off the ridge.
	// Or it stands still, where even its last few bits do.
	roam, nudge, rounding = 1e-3, 1e-10, 0x1p-46
	// highest is a log density so high that rounding leaves nothing of its shape.
	highest = 1e16
	// leastFall is the least change in the log density that a probe counts as a fall.
	leastFall = 1
)

// RunOff returns an error if a chain has gone where no proper target has mass.
// Call it now and then during a run.
func (b *Block) RunOff() error {
	for i, c := range b.Chains {
		if lane := slices.IndexFunc(c.LogDensity, func(v float64) bool { return math.IsInf(v, 1) }); lane >= 0 {
			return fmt.Errorf("chain %d reached a point where the log density is +Inf: %s", i+1, b.describe(c.X, lane))
		}
		if c.settled == nil && b.Iteration > b.BurnIn {
			c.settled = c.X.Clone()
		}
		lane, err := b.runaway(c)
		if err != nil {
			return err
		}
		if lane >= 0 {
			return b.improper(i, lane, "ran off to")
		}
	}
	return nil
}

func (b *Block) improper(chain, lane int, how string) error {
	x, _ := b.Chart.Point(b.Chains[chain].X)
	return fmt.Errorf("chain %d %s %s; the target may be improper, so give each parameter a proper prior or bounds", chain+1, how, b.Chart.Space.Describe(x.Column(nil, lane)))
}

// runaway returns a lane in which the chain has run off, or -1.
func (b *Block) runaway(c *Chain) (int, error) {
	x, _ := b.Chart.Point(c.X)
	if at := slices.IndexFunc(x.Flat(), func(v float64) bool { return !(math.Abs(v) < modes.Farthest) }); at >= 0 {
		return at % b.Width, nil
	}
	if lane := slices.IndexFunc(c.LogDensity, func(v float64) bool { return v > highest }); lane >= 0 {
		return lane, nil
	}
	if b.noisy || !slices.ContainsFunc(c.X.Flat(), func(v float64) bool { return v > remote || v < nearBound }) {
		return -1, nil
	}
	lane, err := b.probe(c, func(lane int) ([]float64, float64) { return beyond(c.X.Column(nil, lane), x.Column(nil, lane)) }, false)
	if lane >= 0 || err != nil || c.settled == nil {
		return lane, err
	}
	return b.probe(c, func(lane int) ([]float64, float64) {
		return nudged(c.X.Column(nil, lane), c.settled.Column(nil, lane)), leastFall
	}, true)
}

// probe evaluates the point that where gives for each lane, if any. It returns a lane
// in which the density there has fallen by more than fall or, if falls is false, has not; or else -1.
func (b *Block) probe(c *Chain, where func(lane int) (u []float64, fall float64), falls bool) (int, error) {
	probes, logDensity, floor := b.Mat(b.Dimension), b.Vec(), b.Vec()
	probes.Flat().Fill(math.NaN())
	var asked []int
	for lane := range b.Width {
		if u, fall := where(lane); u != nil {
			floor[lane] = c.LogDensity[lane] - fall
			probes.SetColumn(lane, u)
			b.extra[lane]++
			asked = append(asked, lane)
		}
	}
	if asked == nil {
		return -1, nil
	}
	if err := b.Chart.Evaluate(logDensity, probes); err != nil {
		return -1, err
	}
	if b.Chart.Bare {
		kernel.AddJacobian(logDensity, b.Chart.LogJacobian())
		_, logJacobian := b.Chart.Point(c.X)
		kernel.AddJacobian(floor, logJacobian)
	}
	for _, lane := range asked {
		if level := logDensity[lane] >= floor[lane]; level != falls {
			return lane, nil
		}
	}
	return -1, nil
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

// beyond moves the remote coordinates u of the point x farther out. It returns nil if there are
// none, and else the fall in the log density that a proper target exceeds there.
func beyond(u, x []float64) (probe []float64, fall float64) {
	probe, fall = slices.Clone(u), leastFall
	for i, v := range u {
		if math.Abs(v) > remote {
			probe[i], fall = v*farther, tailFall+leastFall
		} else if v < nearBound && !slices.Contains(x, v) {
			// A coordinate that is not itself a parameter is a log.
			probe[i] = min(brink, math.Nextafter(v, 0))
		}
	}
	if slices.Equal(probe, u) {
		return nil, 0
	}
	return probe, fall
}
