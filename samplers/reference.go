package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// A reference is the wide distribution that a fit's search sets out from: the prior where the
// target tells one, and elsewhere what the bounds suggest. It has coordinates v of its own, in which
// each parameter without a prior is standard logistic, and is a transform to unconstrained ones.
type reference struct {
	// prior is nil if the target tells none.
	prior   forward.Prior
	spreads []spread
	// constrain gives the points x that the prior takes.
	constrain forward.Transform
	x         *lanes.Mat
}

// A spread is how the reference takes one of its coordinates v to the unconstrained u.
type spread int

const (
	// fromPrior has u = v, which the prior distributes.
	fromPrior spread = iota
	// uniform has u = v, for the logit of a parameter that is uniform between its two bounds.
	uniform
	// anyScale has u = 2.5v, for a log: four fifths of the mass lie within a factor of 250 from 1.
	anyScale
	// anySize has u = sinh 1.5v: half of the mass lies within 2.5 of 0, and a twentieth beyond 100.
	anySize
	// cautious has u = 2 tanh(v/2), since a far point could crash a user's program.
	cautious
)

const logSpread, sinhSpread = 2.5, 1.5

func newReference(target forward.Target, width int) *reference {
	space := forward.SpaceOf(target)
	r := &reference{constrain: space.Unconstrained(), x: lanes.NewMat(len(space.Names()), width)}
	if bayesian, ok := target.(forward.Bayesian); ok {
		r.prior = bayesian.OpenPrior(width)
	}
	for _, side := range space.Sides() {
		switch {
		case r.prior != nil && r.prior.Covers(side.Row):
			r.spreads = append(r.spreads, fromPrior)
		case side.Bounds == 2:
			r.spreads = append(r.spreads, uniform)
		case forward.TraitsOf(target).Outside:
			r.spreads = append(r.spreads, cautious)
		case side.Logarithmic:
			r.spreads = append(r.spreads, anyScale)
		default:
			r.spreads = append(r.spreads, anySize)
		}
	}
	return r
}

// Forward sets u to the unconstrained coordinates of v, and logJacobian to ln |du/dv| up to a constant.
func (r *reference) Forward(u *lanes.Mat, logJacobian lanes.Vec, v *lanes.Mat) {
	copy(u.Flat(), v.Flat())
	clear(logJacobian)
	for i, spread := range r.spreads {
		switch row := u.Row(i); spread {
		case anyScale:
			lanes.Affine(row, row, logSpread, 0)
		case anySize, cautious:
			spread.bend(row, logJacobian)
		}
	}
}

// bend applies a spread that is not linear to the coordinates in row, and adds the logs of its slopes to logJacobian.
func (s spread) bend(row, logJacobian lanes.Vec) {
	slopes := make(lanes.Vec, len(row))
	if s == anySize {
		lanes.Affine(row, row, sinhSpread, 0)
	}
	lanes.Exp(row, row)
	for lane, e := range row {
		if s == anySize {
			row[lane], slopes[lane] = (e-1/e)/2, e+1/e
		} else {
			row[lane], slopes[lane] = modes.Dispersal*(e-1)/(e+1), 1/(e+2+1/e)
		}
	}
	lanes.Log(slopes, slopes)
	lanes.Add(logJacobian, logJacobian, slopes)
}

// draw fills v with draws. The prior has a stream of its own, of one lane.
func (r *reference) draw(v *lanes.Mat, random, priorStream *lanes.Streams) {
	random.Uniforms(v)
	for i, p := range v.Flat() {
		v.Flat()[i] = p / (1 - p)
	}
	if lanes.Log(v.Flat(), v.Flat()); r.prior == nil {
		return
	}
	u, logJacobian := v.Clone(), lanes.NewVec(v.Width(), 0)
	r.Forward(u, logJacobian, v)
	r.constrain.Forward(r.x, logJacobian, u)
	r.prior.Draw(r.x, priorStream)
	r.constrain.Inverse(u, r.x)
	for i, spread := range r.spreads {
		if spread == fromPrior {
			copy(v.Row(i), u.Row(i))
		}
	}
}

// logDensity puts that of v in dst, given v's unconstrained coordinates u.
func (r *reference) logDensity(dst lanes.Vec, v, u *lanes.Mat) {
	if clear(dst); r.prior != nil {
		r.logPrior(dst, u)
	}
	// The logistic density is 1/(2 cosh(v/2))².
	half, negated := make(lanes.Vec, len(dst)), make(lanes.Vec, len(dst))
	for i, spread := range r.spreads {
		if spread != fromPrior {
			lanes.Affine(half, v.Row(i), 0.5, 0)
			lanes.Affine(negated, half, -1, 0)
			lanes.LogAddExp(half, half, negated)
			lanes.AddScaled(dst, dst, half, -2)
		}
	}
}

// logPrior puts in dst the prior's log density at u, with the Jacobian of the coordinates that it covers.
func (r *reference) logPrior(dst lanes.Vec, u *lanes.Mat) {
	covered, logJacobian := u.Clone(), lanes.NewVec(len(dst), 0)
	if r.constrain.Forward(r.x, logJacobian, u); r.prior.Evaluate(dst, r.x) != nil {
		dst.Fill(math.Inf(-1))
	}
	for i, spread := range r.spreads {
		if spread != fromPrior {
			clear(covered.Row(i))
		}
	}
	r.constrain.Forward(r.x, logJacobian, covered)
	lanes.Add(dst, dst, logJacobian)
}

// rulesOut returns a test of whether the prior is negligible at a point, beside its least density at
// the given ones. The reference must have one lane.
func (r *reference) rulesOut(typical []modes.Point) func(u []float64) bool {
	const negligible = 15
	logPrior := func(u []float64) float64 {
		dst := lanes.Vec{0}
		if r.prior != nil {
			r.logPrior(dst, lanes.Vec(u).Fold(1))
		}
		return dst[0]
	}
	least := math.Inf(1)
	for _, p := range typical {
		least = min(least, logPrior(p.X))
	}
	return func(u []float64) bool { return logPrior(u) < least-negligible }
}

// point returns the unconstrained coordinates of v, and turns a log density of v into one of those.
func (r *reference) point(v []float64, logDensity float64) modes.Point {
	u, logJacobian := lanes.NewMat(len(v), 1), lanes.Vec{0}
	r.Forward(u, logJacobian, lanes.Repeat(v, 1))
	return modes.Point{X: u.Flat(), LogDensity: logDensity - logJacobian[0]}
}
