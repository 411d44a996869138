package anneal

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/state"
)

// A Result describes the target around a replicate's final estimate.
type Result struct {
	// LogDensity is the exact one, on all the data.
	LogDensity float64
	// Unit is the change in it that counts for about a standard deviation: 1 for a log likelihood.
	Unit float64
	// OnBound lists the rows of the parameters at an active bound or constraint, and those that diverge where there is none.
	OnBound []int
	// Singular is set if the density has no maximum there, as where a variance collapses.
	Singular bool
	// Trapped is set if the density is clearly higher at the truth, so this is not its maximum.
	Trapped bool
	// LogWeight is the log of det(Hessian)^(-1/2), for minus the log density on the
	// parameters as written. It is NaN on a bound, and where the Hessian is not positive definite.
	LogWeight float64
	// Widths holds each parameter's sd in the normal with that Hessian, or 0 if there is none.
	Widths []float64
}

// A Record is what a replicate's annealing leaves, beside its estimate.
type Record struct {
	Result
	// Readings has an entry for each iteration that the settings list.
	Readings []Reading
}

// A Reading is a replicate's inverse temperature, and Hₙ at its state and at its best point.
type Reading struct{ Beta, Energy, Best float64 }

// Code implements [state.Value].
func (a *Record) Code(c *state.Coder) {
	c.Floats(&a.LogDensity, &a.Unit, &a.LogWeight)
	c.Slices(&a.Widths)
	c.Bools(&a.Singular, &a.Trapped)
	state.List(c, &a.OnBound, func(row *int, c *state.Coder) { c.Ints(row) })
	state.List(c, &a.Readings, func(r *Reading, c *state.Coder) { c.Floats(&r.Beta, &r.Energy, &r.Best) })
}

// maxHessian is the most coordinates for which the Hessian is taken, at the square of as many evaluations.
const maxHessian = 100

// finish polishes the best points, if asked to, and examines them.
func (s *annealer) finish(b *samplers.Block) {
	x, _ := b.Target.Point(s.best)
	x = x.Clone()
	space := s.exact.Space()
	b.InLockstep(s.exact.Through(&withoutJacobian{space.Unconstrained(), b.Vec()}), func(lane int, logDensity func([]float64) float64) {
		o := newOptimum(space, x.Column(nil, lane), s.unit[lane], logDensity)
		if s.Polish {
			o.polish()
			o.point, _ = o.pointAt(o.X)
		}
		if s.results[lane].Result = o.examine(); s.Truth != nil {
			// The maximum of a block likelihood can lie about this far below that of the exact one.
			s.results[lane].Trapped = o.logDensityAt(o.coordinatesOf(s.Truth)) > o.LogDensity+float64(b.Dimension)
		}
		x.SetColumn(lane, o.point)
	})
	s.setEstimate(b, x)
}

func (o *optimum) examine() Result {
	e := Result{LogDensity: o.LogDensity * o.unit, Unit: o.unit, LogWeight: math.NaN(), Widths: make([]float64, len(o.point))}
	for row := range o.point {
		if gain, active := o.activeBound(row); active {
			// A spike gains ln 2 for each observation on it; a finite maximum gains next to nothing.
			const steep = 0.3
			e.OnBound, e.Singular = append(e.OnBound, row), e.Singular || math.Abs(gain) > steep
		}
	}
	if len(e.OnBound) > 0 || len(o.X) > maxHessian {
		return e
	}
	factor, logVolume := o.laplace()
	if factor == nil {
		return e
	}
	// Where the slope is 0, a change of variables multiplies the weight by its Jacobian.
	_, logJacobian := o.pointAt(o.X)
	e.LogWeight = math.FMA(-0.5*float64(len(factor)), lanes.LogOf(o.unit), logVolume+logJacobian)
	for _, axis := range factor {
		const step = 1e-3
		u := slices.Clone(axis)
		linalg.Scale(u, step)
		lanes.Add(u, u, o.X)
		change, _ := o.pointAt(u)
		lanes.Sub(change, change, o.point)
		lanes.Affine(change, change, 1/step, 0)
		lanes.MulAdd(e.Widths, change, change, e.Widths)
	}
	lanes.Sqrt(e.Widths, e.Widths)
	return e
}
