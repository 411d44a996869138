package forward

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// A Scale is a system of coordinates on a [Space].
type Scale int

const (
	// Written has the parameters themselves as coordinates, less the last entry of each simplex.
	Written Scale = iota
	// Unbounded spreads the space over all of Rᵈ.
	Unbounded
)

func (r Rows) of(m *lanes.Mat) *lanes.Mat { return m.Slice(r.First, r.End) }

// Free reports whether the space is all of Rᵈ, where every scale is the same.
func (s *Space) Free() bool {
	return !slices.ContainsFunc(s.parts, func(p part) bool {
		return !math.IsInf(p.lower, 0) || !math.IsInf(p.upper, 0) || p.ordered == 1
	})
}

// Point sets x to the point with the coordinates u, and logJacobian to the log of
// the volume that a unit of u covers there, or to -Inf if x is outside the space.
func (s *Space) Point(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat, scale Scale) {
	clear(logJacobian)
	for _, p := range s.parts {
		switch rows, free := p.rows.of(x), p.free.of(u); {
		case scale == Unbounded && p.simplex:
			kernel.ConstrainSimplex(rows, logJacobian, free)
		case scale == Unbounded:
			kernel.Constrain(rows, logJacobian, free, p.lower, p.upper, p.ordered)
		default:
			if copy(rows.Flat(), free.Flat()); p.simplex {
				kernel.CompleteSimplex(rows)
			}
		}
	}
	// Even an unbounded coordinate can round onto a bound, where a density may be infinite.
	for _, p := range s.parts {
		kernel.CheckBounds(logJacobian, p.rows.of(x), p.lower, p.upper, p.ordered)
	}
}

// Coordinates sets u to the coordinates of the point x.
func (s *Space) Coordinates(u, x *lanes.Mat, scale Scale) {
	for _, p := range s.parts {
		switch rows, free := p.rows.of(x), p.free.of(u); {
		case scale == Unbounded && p.simplex:
			kernel.UnconstrainSimplex(free, rows)
		case scale == Unbounded:
			kernel.Unconstrain(free, rows, p.lower, p.upper, p.ordered)
		default:
			copy(free.Flat(), rows.Flat())
		}
	}
}
