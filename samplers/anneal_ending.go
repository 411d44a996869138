package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// An Ending describes the target around a replicate's final estimate.
type Ending struct {
	// LogDensity is the exact one, on all the data.
	LogDensity float64
	// Unit is the change in it that counts for about a standard deviation: 1 for a log likelihood.
	Unit float64
	// OnBound lists the rows of the parameters that press against a bound or a condition, or run off where there is none.
	OnBound []int
	// Singular is set if the density has no top there, as where a variance collapses.
	Singular bool
	// Trapped is set if the density is clearly higher at the truth, so this is not its top.
	Trapped bool
	// LogWeight is the log of det(Hessian)^(-1/2), for minus the log density on the
	// parameters as written. It is NaN on a bound, and where the Hessian is not positive definite.
	LogWeight float64
	// Widths holds each parameter's sd in the normal with that Hessian, or 0 if there is none.
	Widths []float64
}

// maxHessian is the most coordinates for which the Hessian is taken, at the square of as many evaluations.
const maxHessian = 100

// finish polishes the best points, if asked to, and examines them.
func (s *Annealer) finish(b *Block) {
	x, _ := b.Target.Point(s.best)
	x = x.Clone()
	space := s.exact.Space()
	b.InLockstep(s.exact.Through(&withoutJacobian{space.Unconstrained(), b.Vec()}), func(lane int, logDensity func([]float64) float64) {
		t := newSummit(space, x.Column(nil, lane), s.unit[lane], logDensity)
		if s.Polish {
			t.Polish()
			t.point, _ = t.pointAt(t.X)
		}
		if s.results[lane].Ending = t.examine(); s.Truth != nil {
			// The top of a block likelihood can lie about this far below that of the exact one.
			s.results[lane].Trapped = t.Height(t.coordinatesOf(s.Truth)) > t.LogDensity+float64(b.Dimension)
		}
		x.SetColumn(lane, t.point)
	})
	s.setEstimate(b, x)
}

// A summit is one lane's estimate, as a peak of the exact log density over the unbounded coordinates.
type summit struct {
	modes.Peak
	space *forward.Space
	point []float64
	unit  float64
}

func newSummit(space *forward.Space, point []float64, unit float64, logDensity func(u []float64) float64) *summit {
	t := &summit{space: space, point: point, unit: unit}
	t.Height = func(u []float64) float64 { return logDensity(u) / unit }
	t.X = t.coordinatesOf(point)
	t.LogDensity = t.Height(t.X)
	for _, side := range space.Sides() {
		longest := modes.Farthest
		if side.Logarithmic {
			longest = 1
		}
		t.Longest = append(t.Longest, longest)
	}
	return t
}

func (t *summit) coordinatesOf(point []float64) []float64 {
	u := lanes.NewMat(t.space.Dimension(), 1)
	t.space.Unconstrained().Inverse(u, lanes.Repeat(point, 1))
	return u.Flat()
}

func (t *summit) pointAt(u []float64) (point []float64, logJacobian float64) {
	x, jacobian := lanes.NewMat(len(t.point), 1), lanes.NewVec(1, 0)
	t.space.Unconstrained().Forward(x, jacobian, lanes.Repeat(u, 1))
	return x.Flat(), jacobian[0]
}

func (t *summit) examine() Ending {
	e := Ending{LogDensity: t.LogDensity * t.unit, Unit: t.unit, LogWeight: math.NaN(), Widths: make([]float64, len(t.point))}
	for row := range t.point {
		if gain, pressed := t.presses(row); pressed {
			// A spike gains ln 2 for each observation on it; a finite top gains next to nothing.
			const steep = 0.3
			e.OnBound, e.Singular = append(e.OnBound, row), e.Singular || math.Abs(gain) > steep
		}
	}
	if len(e.OnBound) > 0 || len(t.X) > maxHessian {
		return e
	}
	frame, logVolume := t.Laplace()
	if frame == nil {
		return e
	}
	// Where the slope is 0, a change of variables multiplies the weight by its Jacobian.
	_, logJacobian := t.pointAt(t.X)
	e.LogWeight = math.FMA(-0.5*float64(len(frame)), lanes.LogOf(t.unit), logVolume+logJacobian)
	for _, axis := range frame {
		const step = 1e-3
		u := make([]float64, len(axis))
		lanes.Affine(u, axis, step, 0)
		lanes.Add(u, u, t.X)
		change, _ := t.pointAt(u)
		lanes.Sub(change, change, t.point)
		lanes.Affine(change, change, 1/step, 0)
		lanes.MulAdd(e.Widths, change, change, e.Widths)
	}
	lanes.Sqrt(e.Widths, e.Widths)
	return e
}
