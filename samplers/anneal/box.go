package anneal

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
)

// A box keeps parameters that lack a bound from drifting away for good.
//
// A mixture's likelihood stays finite as a spare component leaves the data, so
// exp(-βH) has infinite mass out there, and a true Metropolis chain never comes
// back. The chain is confined to a wide bounding box around its best point, and
// moves a parameter that has stopped mattering to where a like one does matter.
// Where exp(-βH) has its mass in wells, it changes nothing.
type box struct {
	*annealer
	// unbounded lists the coordinates that lack a bound, and peers those like each of them.
	unbounded []int
	peers     [][]int
	sides     []forward.Side
	units     units
	// references holds the best point's coordinates when each last mattered, and radius the box. Both are in the units.
	references *lanes.Mat
	radius     lanes.Vec
	checks     int
	trial      *lanes.Mat
	// there holds -Hₙ at the trial point, or is scratch.
	there, one lanes.Vec
}

const (
	// The box reaches slack times as far from the origin as the references do. It can be
	// tighter, and so keep a spare component nearer, if the units come from the data.
	slack, slackOnData = 10.0, 3.0
	// Every so many leaps, one coordinate is checked.
	leapsPerCheck = 4
)

func newBox(b *samplers.Block, s *annealer, sides []forward.Side, units units) *box {
	t := &box{annealer: s, sides: sides, units: units, references: b.Mat(b.Dimension), radius: b.Vec(), trial: b.Mat(b.Dimension), there: b.Vec(), one: lanes.NewVec(b.Width, 1)}
	for i, side := range sides {
		if side.Bounds < 2 {
			t.unbounded = append(t.unbounded, i)
		}
	}
	for _, i := range t.unbounded {
		t.peers = append(t.peers, slices.DeleteFunc(slices.Clone(t.unbounded), func(j int) bool { return sides[j].Logarithmic != sides[i].Logarithmic }))
	}
	t.surround(s.chain.X)
	return t
}

// surround takes the points x for the references.
func (t *box) surround(x *lanes.Mat) {
	for _, i := range t.unbounded {
		for lane, u := range x.Row(i) {
			t.references.Row(i)[lane] = t.units.standard(i, lane, u)
		}
	}
	t.measure()
}

// measure fits the box to the references.
func (t *box) measure() {
	t.radius.Fill(1)
	for _, i := range t.unbounded {
		if t.sides[i].Logarithmic {
			lanes.Exp(t.there, t.references.Row(i))
		} else {
			lanes.Abs(t.there, t.references.Row(i))
		}
		lanes.Max(t.radius, t.radius, t.there)
	}
	factor := slack
	if t.Likelihood() {
		factor = slackOnData
	}
	lanes.Affine(t.radius, t.radius, factor, factor)
}

// reject refuses the candidates that lie outside the box, unless they head back towards it.
func (t *box) reject(y *samplers.Candidate) {
	lanes.Log(t.there, t.radius)
	for _, i := range t.unbounded {
		for lane, u := range y.Y.Row(i) {
			u, from, limit := t.units.standard(i, lane, u), t.units.standard(i, lane, t.chain.X.Row(i)[lane]), t.there[lane]
			if !t.sides[i].Logarithmic {
				u, from, limit = math.Abs(u), math.Abs(from), t.radius[lane]
			}
			if u > max(limit, from) {
				y.Odds[lane] = 0
			}
		}
	}
}

// check sends one coordinate far away. Where that hardly changes the energy, the
// coordinate is idle, and takes a peer's reference unless that is much worse.
func (t *box) check(b *samplers.Block) {
	const far, logFar = 1e4, 4 * math.Ln10
	if t.checks++; t.checks%leapsPerCheck != 0 {
		return
	}
	k := t.checks / leapsPerCheck % len(t.unbounded)
	i, x := t.unbounded[k], t.chain.X
	copy(t.trial.Flat(), x.Flat())
	for lane, radius := range t.radius {
		if t.trial.Row(i)[lane] = t.units.coordinate(i, lane, far*radius); t.sides[i].Logarithmic {
			t.trial.Row(i)[lane] = x.Row(i)[lane] + logFar
		}
	}
	idle := t.rise(b)
	lanes.Abs(idle, idle)
	lanes.Less(idle, idle, t.one)
	for lane, u := range t.y.Threshold {
		t.trial.Row(i)[lane] = t.units.coordinate(i, lane, t.references.Row(t.peers[k][int(u*float64(len(t.peers[k])))])[lane])
		if idle[lane] == 0 {
			t.references.Row(i)[lane] = t.units.standard(i, lane, t.best.Row(i)[lane])
		}
	}
	tolerated := t.rise(b)
	lanes.Less(tolerated, tolerated, t.one)
	lanes.Mul(idle, idle, tolerated)
	kernel.CopyWhere(x, t.trial, idle)
	lanes.Either(t.logJacobian, idle, t.scale.last, t.logJacobian)
	lanes.Either(t.chain.LogDensity, idle, t.there, t.chain.LogDensity)
	t.measure()
}

// rise evaluates the trial point, and returns how much higher βH is there.
func (t *box) rise(b *samplers.Block) lanes.Vec {
	b.Evaluate(t.there, t.trial)
	rise := b.Vec()
	lanes.Sub(rise, t.chain.LogDensity, t.there)
	lanes.Mul(rise, rise, t.beta)
	return rise
}
