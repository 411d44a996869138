package samplers

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A scout is where a short chain of its own ended, in unconstrained coordinates.
type scout struct {
	u, widths []float64
	// logMass is the log density there, plus the logs of the widths.
	logMass float64
}

func newScout(u, widths []float64, logDensity float64) scout {
	s, logs := scout{u, widths, logDensity}, slices.Clone(widths)
	lanes.Log(logs, logs)
	for _, logWidth := range logs {
		s.logMass += logWidth
	}
	return s
}

func (s *scout) code(c *state.Coder) {
	c.Slices(&s.u, &s.widths)
	c.Floats(&s.logMass)
}

// distance is the most widths of s by which the two differ in any coordinate.
func (s scout) distance(other scout) (most float64) {
	for i, width := range s.widths {
		most = max(most, math.Abs(s.u[i]-other.u[i])/width)
	}
	return most
}

// logDensityNoise is a difference that two draws from one mode hardly ever reach: theirs has the standard deviation √d.
func logDensityNoise(d int) float64 { return math.FMA(4, math.Sqrt(float64(d)), 10) }

// farthestApart picks so many different scouts: the one with the most mass, and then each time the farthest from
// those picked. So if any has found another mode, the chains will disagree. It passes
// over those with hardly any mass, unless there are too few others to vouch for the best.
func farthestApart(scouts []scout, count int) (picked []scout) {
	scouts = slices.Clone(scouts)
	slices.SortStableFunc(scouts, func(a, b scout) int { return cmp.Compare(b.logMass, a.logMass) })
	floor := scouts[0].logMass - logDensityNoise(len(scouts[0].u))
	for len(scouts) > count && !(scouts[len(scouts)-1].logMass > floor) {
		scouts = scouts[:len(scouts)-1]
	}
	gaps := lanes.NewVec(len(scouts), math.MaxFloat64)
	for range count {
		next := slices.Index(gaps, slices.Max(gaps))
		picked, gaps[next] = append(picked, scouts[next]), -1
		for i, s := range scouts {
			if gap := scouts[next].distance(s); gap < gaps[i] {
				gaps[i] = gap
			}
		}
	}
	return picked
}

// scoutStarts returns dispersed starts for another round of scouts. In odd rounds they are drawn from the
// reference, unless that draw is so remote that the chain would seem to have run off.
// A lane that finds no start stays where it is.
func (b *Block) scoutStarts(round int) *lanes.Mat {
	const remotest = 1e8
	c := b.newChain(nil)
	if err := b.disperse(c, b.Streams("scout", round)); !errors.Is(err, errNoStart) {
		b.Fail(err)
	}
	for lane, logDensity := range c.LogDensity {
		if notFinite(logDensity) {
			c.X.SetColumn(lane, b.Chains[0].X.Column(nil, lane))
		}
	}
	if round%2 == 0 {
		return c.X
	}
	reference, v, column := newReference(b.source, 1), lanes.NewMat(b.Dimension, 1), lanes.NewMat(b.Dimension, 1)
	u, logDensity := b.Mat(b.Dimension), b.Vec()
	for lane := range b.Width {
		own := b.replicates.OfChains().Lane(lane)
		reference.draw(v, own.Streams("reference", round), own.Streams("prior", round))
		reference.Forward(column, lanes.Vec{0}, v)
		u.SetColumn(lane, column.Flat())
	}
	b.ask(b.Target, logDensity, u)
	x, _ := b.Target.Point(u)
	for lane := range b.Width {
		b.extra[lane]++
		if !notFinite(logDensity[lane]) && !slices.ContainsFunc(x.Column(nil, lane), func(v float64) bool { return !(math.Abs(v) < remotest) }) {
			c.X.SetColumn(lane, u.Column(nil, lane))
		}
	}
	return c.X
}
