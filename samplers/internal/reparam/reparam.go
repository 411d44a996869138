// Package reparam finds coordinates in which a funnel, such as a hierarchical model's,
// is about standard normal, from nothing but the values of its density. The numbers in
// brackets are those of the equations in docs/default-sampler-method.md.
package reparam

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// Find returns the map that takes a standard normal to the funnel around the first of the
// modes that a search found. It returns nil if the density is about normal already, if the
// search's budget is too small to measure the funnel, or if the modes are better left as they are.
func Find(s *modes.Search, found []modes.Mode) *Map {
	d := len(found[0].X)
	if s.Remaining() <= 2*d*d {
		return nil
	}
	scales, skewed := findScaleParameters(s, found[0])
	if !skewed {
		return nil
	}
	if m := newFunnel(s, scales, d).measure(found[0].X); m != nil && improves(s, m, found) && s.Remaining() > 0 {
		return m
	}
	return nil
}

// improves reports whether the standard normal in a map's coordinates is a better fit than the
// first mode's own normal, and whether the climbs from the other modes end in its basin there.
func improves(s *modes.Search, m *Map, found []modes.Mode) bool {
	d := len(found[0].X)
	x := make([]float64, d)
	mapped := s.Over(func(u []float64) float64 {
		logJacobian := m.Forward(x, u)
		return s.At(x) + logJacobian
	})
	centre := modes.Standard(d)
	centre.LogDensity = mapped.At(centre.X)
	return elbo(mapped, centre) > elbo(s, found[0]) && !slices.ContainsFunc(found[1:], func(other modes.Mode) bool {
		u := make([]float64, d)
		m.Inverse(u, other.X)
		return !mapped.SameBasin(centre, mapped.Climb(mapped.PointAt(u), linalg.Identity(d)))
	})
}

// elbo estimates the evidence lower bound of a mode's normal N (27): the log of the mass, less
// the divergence of N from π. It leaves out the worst draws, which may lie where the density is 0.
func elbo(s *modes.Search, m modes.Mode) float64 {
	const draws, worst = 200, 10
	ratios := make([]float64, draws)
	for i := range ratios {
		z := s.Normals(len(m.X))
		ratios[i] = math.FMA(0.5, lanes.Dot(z, z), s.Along(m.X, 1, m.Factor.Times(z)))
	}
	slices.Sort(ratios)
	mean := 0.0
	for _, ratio := range ratios[worst:] {
		mean += ratio / (draws - worst)
	}
	return mean + m.Factor.LogDet()
}
