package modes

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A mode that is still far from the mass can hide a hub, so a try that fails is followed by a climb and another.
const mostTries = 3

// Straighten returns the warp that takes the funnel around the first mode to a standard
// normal. It returns nil if the density is about normal already, if the budget is too
// small to measure the funnel, or if the modes are better left as they are.
func (s *Search) Straighten(found []Mode) *Warp {
	d := len(found[0].X)
	for mode, try := found[0], 0; try < mostTries && s.spent+2*d*d < s.Budget; try++ {
		hubs, skewed := s.hubs(mode)
		if !skewed {
			break
		}
		if w := s.newFunnel(hubs, d).measure(mode.X); w != nil {
			if s.suits(w, found) && s.spent < s.Budget {
				return w
			}
			break
		}
		mode = s.climb(mode.Point, mode.Frame.clone())
	}
	return nil
}

// suits reports whether the standard normal in a warp's coordinates is a better fit than the
// first mode's own normal, and whether the climbs from the other modes end on its hill there.
func (s *Search) suits(w *Warp, found []Mode) bool {
	d := len(found[0].X)
	x := make([]float64, d)
	warped := Search{Budget: s.Budget - s.spent, Random: s.Random, probes: s.probes, trial: make([]float64, d), LogDensity: func(u []float64) float64 {
		logJacobian := w.Apply(x, u)
		return s.at(x) + logJacobian
	}}
	centre := Standard(d)
	centre.LogDensity = warped.at(centre.X)
	return warped.fit(centre) > s.fit(found[0]) && !slices.ContainsFunc(found[1:], func(m Mode) bool {
		u := make([]float64, d)
		w.Undo(u, m.X)
		return !warped.sameHill(centre, warped.climb(Point{u, warped.at(u)}, unitFrame(d)))
	})
}

// fit estimates the mean of ln π - ln N over a mode's normal N: the log of the mass, less
// the divergence of N from π. It leaves out the worst draws, which may have hit a wall.
func (s *Search) fit(m Mode) float64 {
	const draws, worst = 200, 10
	ratios := make([]float64, draws)
	for i := range ratios {
		z := s.normals(len(m.X))
		ratios[i] = math.FMA(0.5, lanes.Dot(z, z), s.along(m.X, 1, m.Frame.times(z)))
	}
	slices.Sort(ratios)
	mean := 0.0
	for _, ratio := range ratios[worst:] {
		mean += ratio / (draws - worst)
	}
	return mean + m.Frame.logVolume()
}
