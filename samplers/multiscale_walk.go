package samplers

import (
	"math"
	"math/bits"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// A multiscaleWalk makes random-walk Metropolis steps in the chains' own coordinates: in all of them with the
// covariance of the states, or in one with its standard deviation. Each step is scaled by a random factor
// 8u³, so that some are short enough for the narrowest part of a target, and nothing needs tuning.
type multiscaleWalk struct {
	states *Moments
	// sds holds the standard deviations of the states, as of the last power of 2 that seen has passed.
	sds  *lanes.Mat
	seen int

	y            *Candidate
	before       *lanes.Mat
	factor, zero lanes.Vec
	// one holds the standard normal of a step in one coordinate.
	one *lanes.Mat
}

func newMultiscaleWalk(b *Block, g *Guess) *multiscaleWalk {
	w := &multiscaleWalk{
		states: NewMoments(b, spreadOf(b, g), defaultLearning().PriorCount, 1),
		y:      b.NewCandidate(), before: b.Mat(b.Dimension), factor: b.Vec(), zero: b.Vec(), one: b.Mat(1),
	}
	w.measure()
	return w
}

// spreadOf returns the covariance of a guess in the chains' own coordinates. In a lane that has
// a funnel's map, it is the diagonal one of some draws from the standard normal there.
func spreadOf(b *Block, g *Guess) *lanes.Normals {
	const draws = 16
	d, random := b.Dimension, b.Streams("walk", 0)
	u, x, y, squares := b.Mat(d), b.Mat(d), b.Mat(d), b.Mat(d*d)
	for range draws {
		for _, point := range []*lanes.Mat{x, y} {
			random.Normals(u)
			g.funnels.Forward(point, b.Vec(), u)
		}
		lanes.Sub(x.Flat(), x.Flat(), y.Flat())
		lanes.Affine(y.Flat(), x.Flat(), 1.0/(2*draws), 0)
		for i := range d {
			lanes.MulAdd(squares.Row(i*d+i), x.Row(i), y.Row(i), squares.Row(i*d+i))
		}
	}
	spread := normalWith(squares, d)
	for lane := range b.Width {
		if !g.funnels.Has(lane) {
			spread.SetColumn(lane, g.Overall.Column(nil, lane))
		}
	}
	return spread
}

func (w *multiscaleWalk) measure() {
	w.sds = w.states.Variances(0)
	lanes.Sqrt(w.sds.Flat(), w.sds.Flat())
}

// drawFactor sets the factor of each lane's step from its uniform u, times size.
func (w *multiscaleWalk) drawFactor(u lanes.Vec, size float64) {
	lanes.Affine(w.factor, u, 8*size, 0)
	lanes.Mul(w.factor, w.factor, u)
	lanes.Mul(w.factor, w.factor, u)
}

// propose returns a step in all coordinates.
func (w *multiscaleWalk) propose(c *Chain) *Candidate {
	w.y.Draw(c)
	w.drawFactor(w.y.Choice, 1/math.Sqrt(float64(c.X.Rows())))
	for i := range c.X.Rows() {
		lanes.Mul(w.y.Z.Row(i), w.y.Z.Row(i), w.factor)
	}
	w.y.Walk(c.X, w.states.Normals)
	return w.y
}

// moveCoordinate makes a step in coordinate i.
func (w *multiscaleWalk) moveCoordinate(b *Block, c *Chain, i int) {
	c.Random.Normals(w.one)
	c.Random.Uniforms(w.y.Uniforms)
	w.drawFactor(w.y.Choice, 1)
	lanes.Mul(w.factor, w.factor, w.sds.Row(i))
	copy(w.y.Y.Flat(), c.X.Flat())
	lanes.MulAdd(w.y.Y.Row(i), w.factor, w.one.Row(0), c.X.Row(i))
	w.y.Weigh(b, c)
	w.y.Decide(c)
}

// sweep makes a step in each coordinate, and counts them as one.
func (w *multiscaleWalk) sweep(b *Block, c *Chain) {
	copy(w.before.Flat(), c.X.Flat())
	for i := range b.Dimension {
		w.moveCoordinate(b, c, i)
	}
	kernel.MoveTo(w.before, c.Jump, c.X)
	lanes.Less(c.Accepted, w.zero, c.Jump)
}

func (w *multiscaleWalk) adapt(c *Chain) {
	w.states.Add(c.X)
	if w.seen++; w.seen >= 64 && bits.OnesCount(uint(w.seen)) == 1 {
		w.measure()
	}
}

func (w *multiscaleWalk) Code(c *state.Coder) {
	c.Values(w.states, w.sds)
	c.Ints(&w.seen)
}
