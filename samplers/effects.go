package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// effects lets a fit move in the coordinates of a [forward.Hierarchical] target in which its effects are about standard
// normal, whatever their scales. It learns how much the data say about each: an effect with little
// data comes out non-centred, and one with much comes out centred.
type effects struct {
	target *forward.Transformed
	// chain is the block's, in those coordinates.
	chain            *Chain
	rows             []forward.Rows
	precision, shift *lanes.Mat
	// mean and sd are m and s at the last point. They are 0 and 1 outside the effects.
	mean, sd, derived *lanes.Mat
	// Since the last update, these sum s², the curvature less 1, s·(slope + z), and s²·u.
	weights, curvatures, slopes, positions *lanes.Mat
	point, gradient                        *lanes.Mat
}

// newEffects returns nil if the target has none.
func newEffects(b *Block) (*effects, error) {
	hierarchical, ok := b.source.(forward.Hierarchical)
	if !ok {
		return nil, nil
	}
	e := &effects{chain: b.newChain(b.Chains[0].Random)}
	for _, m := range []**lanes.Mat{&e.precision, &e.shift, &e.mean, &e.sd, &e.weights, &e.curvatures, &e.slopes, &e.positions, &e.point, &e.gradient} {
		*m = b.Mat(b.Dimension)
	}
	target, rows := hierarchical.Standardised(e.precision, e.shift)
	if rows == nil {
		return nil, nil
	}
	opened, err := forward.Open(target, b.replicates)
	if err != nil {
		return nil, err
	}
	count := 0
	for _, r := range rows {
		count += r.End - r.First
	}
	e.target, e.rows, e.derived = opened.Through(opened.Space().Unconstrained()), rows, b.Mat(2*count)
	e.sd.Flat().Fill(1)
	return e, nil
}

// condition sets mean and sd at the coordinates z.
func (e *effects) condition(b *Block, z *lanes.Mat) {
	x, _ := e.target.Point(z)
	b.Fail(e.target.Derive(e.derived, z, x))
	rest := e.derived.Flat()
	for _, r := range e.rows {
		rest = rest[copy(e.mean.Slice(r.First, r.End).Flat(), rest):]
		rest = rest[copy(e.sd.Slice(r.First, r.End).Flat(), rest):]
	}
}

// read puts the chain where the block's stands. An effect may set another's prior, so each pass gets one more right.
func (e *effects) read(b *Block) {
	z, u := e.chain.X.Flat(), b.Chains[0].X.Flat()
	copy(z, u)
	for range e.rows {
		e.condition(b, e.chain.X)
		lanes.Sub(z, u, e.mean.Flat())
		lanes.Div(z, z, e.sd.Flat())
	}
}

// write moves the block's chain to where this one stands.
func (e *effects) write(b *Block) {
	c := b.Chains[0]
	e.condition(b, e.chain.X)
	lanes.MulAdd(e.point.Flat(), e.sd.Flat(), e.chain.X.Flat(), e.mean.Flat())
	kernel.MoveTo(c.X, c.Jump, e.point)
	copy(c.Accepted, e.chain.Accepted)
	copy(c.LogDensity, e.chain.LogDensity)
	lanes.Log(e.point.Flat(), e.sd.Flat())
	for i, logSD := range e.point.Flat() {
		c.LogDensity[i%b.Width] -= logSD
	}
}

// measure takes the curvature along each effect at the chain's state, after write, from the change in the gradient over
// a nudge of all its entries. The nudges have the signs of the normals, so that the cross terms cancel on average.
func (e *effects) measure(b *Block, gradient, normals *lanes.Mat) {
	const nudge = 0.01
	z, u, nudged := e.chain.X.Flat(), b.Chains[0].X.Flat(), e.point.Flat()
	for _, r := range e.rows {
		copy(nudged, z)
		for i := r.First * b.Width; i < r.End*b.Width; i++ {
			nudged[i] += math.Copysign(nudge, normals.Flat()[i])
		}
		b.gradientOf(e.target, nil, e.gradient, e.point)
		for i := r.First * b.Width; i < r.End*b.Width; i++ {
			slope, sd := gradient.Flat()[i], e.sd.Flat()[i]
			if curvature := (slope - e.gradient.Flat()[i]) / (nudged[i] - z[i]); !notFinite(curvature) {
				variance := float64(sd * sd)
				e.weights.Flat()[i] += variance
				e.curvatures.Flat()[i] += curvature - 1
				e.slopes.Flat()[i] += float64(sd * (slope + z[i]))
				e.positions.Flat()[i] += float64(variance * u[i])
			}
		}
	}
}

// update corrects the likelihoods by what has been measured. If the true ones have a precision that is larger
// by Δq and a shift that is larger by Δr, the curvature is 1 + s²·Δq, and the slope s·(Δr - Δq·u) - z.
func (e *effects) update() {
	precision, shift := e.precision.Flat(), e.shift.Flat()
	for i, weight := range e.weights.Flat() {
		more := e.curvatures.Flat()[i] / weight
		precision[i] += more
		shift[i] += math.FMA(more, e.positions.Flat()[i], e.slopes.Flat()[i]) / weight
		if !(precision[i] > 0) || notFinite(precision[i]+shift[i]) {
			precision[i], shift[i] = 0, 0
		}
	}
	for _, m := range e.sums() {
		clear(m.Flat())
	}
}

func (e *effects) sums() []*lanes.Mat {
	return []*lanes.Mat{e.weights, e.curvatures, e.slopes, e.positions}
}

// forget returns to the non-centred form.
func (e *effects) forget() {
	for _, m := range e.learnt() {
		clear(m.Flat())
	}
}

func (e *effects) learnt() []*lanes.Mat { return append(e.sums(), e.precision, e.shift) }

func (e *effects) Code(c *state.Coder) {
	c.Values(e.chain.Record)
	for _, m := range e.learnt() {
		c.Values(m)
	}
}
