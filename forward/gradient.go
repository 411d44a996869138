package forward

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// Differentiable is the [Density] of a target whose traits have Gradient set.
type Differentiable interface {
	// Gradient puts the log density of each lane's point x in logDensity, with the bits that Evaluate
	// gives, and its gradient in gradient, which has the shape of x. The entries of a simplex count as
	// free variables. If logDensity is nil, only the gradient is wanted, and it has the same bits.
	// Where the log density is not finite, the gradient may be anything.
	Gradient(logDensity lanes.Vec, gradient, x *lanes.Mat) error
}

// smooth is a [Differentiable] density that cannot fail.
type smooth struct {
	DensityFunc
	gradient func(dst, x *lanes.Mat)
}

func (s smooth) Gradient(logDensity lanes.Vec, gradient, x *lanes.Mat) error {
	if s.gradient(gradient, x); logDensity != nil {
		s.DensityFunc(logDensity, x)
	}
	return nil
}

// A SmoothTransform is a [Transform] that can carry a gradient back to its coordinates.
type SmoothTransform interface {
	Transform
	// Pullback sets dst to the gradient of f(x(u)) + ln |dx/du|, given that of f at the points x
	// with the coordinates u.
	Pullback(dst, gradient, x, u *lanes.Mat)
}

// Gradient is [Transformed.Evaluate] with the gradient by the coordinates u. If logDensity is nil, only
// the gradient is wanted. The density must be [Differentiable], and the transform a [SmoothTransform].
func (t *Transformed) Gradient(logDensity lanes.Vec, gradient, u *lanes.Mat) error {
	density := t.evaluated.(Differentiable)
	if t.identity {
		return density.Gradient(logDensity, gradient, u)
	}
	if t.pointGradient == nil {
		t.pointGradient = t.input.Clone()
	}
	x, logJacobian := t.Point(u)
	kernel.MaskOutOfBounds(x, logJacobian)
	err := density.Gradient(logDensity, t.pointGradient, t.input)
	if logDensity != nil {
		t.addJacobian(logDensity)
	}
	t.transform.(SmoothTransform).Pullback(gradient, t.pointGradient, x, u)
	if t.extended() {
		lanes.Add(gradient.Flat(), gradient.Flat(), t.pointGradient.Flat()[len(x.Flat()):])
	}
	return err
}

func (t constrained) Pullback(dst, gradient, _, _ *lanes.Mat) {
	for _, p := range t.parts {
		if copy(p.free.of(dst).Flat(), p.rows.of(gradient).Flat()); p.simplex {
			for i := p.free.First; i < p.free.End; i++ {
				lanes.Sub(dst.Row(i), dst.Row(i), gradient.Row(p.rows.End-1))
			}
		}
	}
}

func (t unconstrained) Pullback(dst, gradient, x, u *lanes.Mat) {
	for _, p := range t.parts {
		switch {
		case p.simplex:
			kernel.PullBackSimplex(p.free.of(dst), p.rows.of(gradient), p.rows.of(x))
		case p.correlated > 0:
			kernel.PullBackCorrelation(p.free.of(dst), p.rows.of(gradient), p.free.of(u), p.squares(3, u.Width()), p.correlated)
		case p.unbounded():
			copy(p.free.of(dst).Flat(), p.rows.of(gradient).Flat())
		default:
			kernel.PullBack(p.free.of(dst), p.rows.of(gradient), p.rows.of(x), p.free.of(u), p.lower, p.upper, p.ordered)
		}
	}
}
