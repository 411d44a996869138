package forward

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Transform is a change of variables, from the coordinates u that a chain moves in to points x.
type Transform interface {
	// Forward sets x to the points with the coordinates u, and logJacobian to ln |dx/du|,
	// or to -Inf where u has no point.
	Forward(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat)
	// Inverse sets u to the coordinates of the points x.
	Inverse(u, x *lanes.Mat)
}

// Constrained has the parameters themselves as coordinates, less the last entry of each simplex.
func (s *Space) Constrained() Transform { return constrained{s} }

// Unconstrained spreads the space over all of Rᵈ, by logs and logits.
func (s *Space) Unconstrained() Transform { return unconstrained{s} }

// Free reports whether the space is all of Rᵈ, so that both of its transforms change nothing.
func (s *Space) Free() bool {
	return !slices.ContainsFunc(s.parts, func(p part) bool { return !p.unbounded() })
}

func (p part) unbounded() bool {
	return math.IsInf(p.lower, 0) && math.IsInf(p.upper, 0) && p.ordered == 0
}

func (r Rows) of(m *lanes.Mat) *lanes.Mat { return m.Slice(r.First, r.End) }

// checkBounds sets logJacobian to -Inf where x is outside the space.
func (s *Space) checkBounds(logJacobian lanes.Vec, x *lanes.Mat) {
	for _, p := range s.parts {
		kernel.CheckBounds(logJacobian, p.rows.of(x), p.lower, p.upper, p.ordered)
		if p.correlated > 0 {
			p.unconstrainCorrelation(p.rows.of(x).Clone(), logJacobian, p.rows.of(x))
		}
	}
}

type constrained struct{ *Space }

func (t constrained) Forward(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat) {
	clear(logJacobian)
	for _, p := range t.parts {
		if copy(p.rows.of(x).Flat(), p.free.of(u).Flat()); p.simplex {
			kernel.CompleteSimplex(p.rows.of(x))
		}
	}
	t.checkBounds(logJacobian, x)
}

func (t constrained) Inverse(u, x *lanes.Mat) {
	for _, p := range t.parts {
		copy(p.free.of(u).Flat(), p.rows.of(x).Flat())
	}
}

type unconstrained struct{ *Space }

func (t unconstrained) Forward(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat) {
	t.constrain(x, logJacobian, u)
	// A point can round onto a bound, where a density may be infinite.
	t.checkBounds(logJacobian, x)
}

// constrain is the unconstrained transform for a density that takes points on the bounds.
func (s *Space) constrain(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat) {
	clear(logJacobian)
	for _, p := range s.parts {
		switch {
		case p.simplex:
			kernel.ConstrainSimplex(p.rows.of(x), logJacobian, p.free.of(u))
		case p.unbounded():
			copy(p.rows.of(x).Flat(), p.free.of(u).Flat())
		case p.correlated > 0:
			kernel.ConstrainCorrelation(p.rows.of(x), logJacobian, p.free.of(u), p.squares(1, u.Width()), p.correlated)
		default:
			kernel.Constrain(p.rows.of(x), logJacobian, p.free.of(u), p.lower, p.upper, p.ordered)
		}
	}
}

func (t unconstrained) Inverse(u, x *lanes.Mat) {
	for _, p := range t.parts {
		switch {
		case p.simplex:
			kernel.UnconstrainSimplex(p.free.of(u), p.rows.of(x))
		case p.correlated > 0:
			p.unconstrainCorrelation(p.free.of(u), lanes.NewVec(u.Width(), 0), p.rows.of(x))
		default:
			kernel.Unconstrain(p.free.of(u), p.rows.of(x), p.lower, p.upper, p.ordered)
		}
	}
}
