package anneal

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// proposals holds the adaptive proposals, which serve when no covariance is given. All are
// symmetric on the unbounded scale, and three kinds take turns:
//
//   - a walk in all coordinates, with the covariance of the recent states, follows ridges;
//   - a step in one coordinate learns that coordinate's scale, whatever its units;
//   - a leap in one coordinate can carry a component to another cluster.
//
// Scales that follow the well a chain is in would tilt the wells' weights. So under a
// schedule slow enough to keep to the Gibbs measure, they are learnt only at first.
type proposals struct {
	*annealer
	sides []forward.Side
	units units
	// learnUntil is the last step that changes the scales.
	learnUntil int
	// steps holds the sd of each coordinate's step at β = 1, and stride the factor of
	// the walk at the β of renewed.
	steps           *lanes.Mat
	stride, renewed lanes.Vec
	joint           *lanes.Normals
	recent          *samplers.Moments
	// box is nil if all parameters have two bounds.
	box     *box
	scratch lanes.Vec
}

// The kinds of proposal, in their order.
const (
	stepTurn = iota
	walkTurn
	leapTurn
	turns
)

func newProposals(b *samplers.Block, s *annealer) *proposals {
	e := &proposals{annealer: s, sides: b.Target.Space().Sides(), units: newUnits(b), steps: b.Mat(b.Dimension), stride: lanes.NewVec(b.Width, 1), scratch: b.Vec()}
	e.learnUntil, e.renewed = s.iterations(), b.Vec()
	if s.Schedule.Settings.slow() {
		e.learnUntil = max(s.iterations()/3, turns)
	}
	if !b.Target.Space().Compact() {
		e.box = newBox(b, s, e.sides, e.units)
	}
	return e
}

// turn returns the kind of this step's proposal, and its coordinate if it has one.
func (e *proposals) turn(b *samplers.Block) (kind, coordinate int) {
	t := b.Iteration - 1
	return t % turns, t / turns % b.Dimension
}

func (e *proposals) propose(b *samplers.Block) {
	y, x := e.y, e.chain.X
	if b.Iteration == 1 {
		for i := range b.Dimension {
			lanes.Sqrt(e.steps.Row(i), e.beta)
			lanes.Mul(e.steps.Row(i), e.steps.Row(i), e.units.length.Row(i))
		}
	}
	kind, i := e.turn(b)
	if kind == walkTurn {
		e.renew(b)
		lanes.Div(e.scratch, e.renewed, e.beta)
		lanes.Sqrt(e.scratch, e.scratch)
		lanes.Mul(e.scratch, e.scratch, e.stride)
		for j := range b.Dimension {
			lanes.Mul(y.Z.Row(j), y.Z.Row(j), e.scratch)
		}
		y.Walk(x, e.joint)
	} else {
		copy(y.Y.Flat(), x.Flat())
		lanes.MulAdd(y.Y.Row(i), e.reach(kind, i), y.Z.Row(i), x.Row(i))
	}
}

// step returns the sd of a step in coordinate i. It shrinks as a well's width does.
func (e *proposals) step(i int) lanes.Vec {
	lanes.Sqrt(e.scratch, e.beta)
	lanes.Div(e.scratch, e.steps.Row(i), e.scratch)
	return e.scratch
}

// leapLength spans most of the range of a logit.
const leapLength = 2

// reach returns the sd of a step or a leap. A coordinate with the user's units leaps
// by anything from one to a hundred steps.
func (e *proposals) reach(kind, i int) lanes.Vec {
	sd := e.step(i)
	switch {
	case kind == stepTurn:
	case e.sides[i].Logarithmic:
		sd.Fill(leapLength)
	default:
		factor := e.y.Choice
		lanes.Affine(factor, factor, 2*math.Ln10, 0)
		lanes.Exp(factor, factor)
		lanes.Mul(sd, sd, factor)
	}
	return sd
}

// renew hands the covariance of the last epoch's states to the walk, and forgets
// them. Each epoch starts from the scales of the steps.
func (e *proposals) renew(b *samplers.Block) {
	const shortestEpoch, epochPerCoordinate, ridge = 20, 8, 1e-12
	d := b.Dimension
	if b.Iteration/turns%(shortestEpoch+epochPerCoordinate*d) != 0 || b.Iteration > e.learnUntil {
		return
	}
	copy(e.renewed, e.beta)
	covariance := b.Mat(d * d)
	for i := range d {
		sd := e.step(i)
		lanes.Mul(sd, sd, sd)
		lanes.Affine(covariance.Row(i*d+i), sd, 1/float64(d), 0)
		lanes.Affine(covariance.Row(i*d+i), covariance.Row(i*d+i), 1+ridge, 0)
	}
	initial := lanes.NewNormals(1, d, b.Width)
	// The steps are positive and finite, so this cannot fail.
	_ = initial.SetCovariance(0, covariance)
	e.beginEpoch(b, initial)
	e.recent.Add(e.chain.X)
}

func (e *proposals) beginEpoch(b *samplers.Block, initial *lanes.Normals) {
	const prior = 5
	if e.recent == nil {
		e.joint = initial
	} else {
		e.joint = e.recent.Normals
	}
	e.recent = samplers.NewMoments(b, initial, prior, samplers.OptimalScale(b.Dimension))
}

func (e *proposals) code(c *state.Coder) {
	c.Values(e.units, e.steps, e.stride, e.renewed)
	begun := e.recent != nil
	if c.Bools(&begun); begun {
		if e.recent == nil {
			e.beginEpoch(e.block, lanes.NewNormals(1, e.block.Dimension, e.block.Width))
		}
		c.Values(e.joint, e.recent)
	}
	if t := e.box; t != nil {
		c.Values(t.references, t.radius)
		c.Ints(&t.checks)
	}
}

// adapt makes a step or the walk longer if it was accepted, and shorter if not, so
// that they are accepted about 40% and 25% of the time.
func (e *proposals) adapt(b *samplers.Block) {
	const (
		stepShrink, stepGain, shortest, longest         = 0.75, 0.85, 1e-100, 1e100
		walkShrink, walkGain, shortestWalk, longestWalk = 0.945, 0.24, 1e-6, 4
	)
	switch kind, i := e.turn(b); {
	case kind == leapTurn && e.box != nil:
		e.box.check(b)
	case b.Iteration > e.learnUntil:
	case kind == stepTurn:
		for lane, step := range e.steps.Row(i) {
			limit := longest
			if e.sides[i].Logarithmic {
				limit = leapLength * math.Sqrt(e.beta[lane])
			}
			e.steps.Row(i)[lane] = min(max(step*math.FMA(e.chain.Accepted[lane], stepGain, stepShrink), shortest), limit)
		}
	case kind == walkTurn:
		e.recent.Add(e.chain.X)
		for lane, stride := range e.stride {
			e.stride[lane] = min(max(stride*math.FMA(e.chain.Accepted[lane], walkGain, walkShrink), shortestWalk), longestWalk)
		}
	}
}
