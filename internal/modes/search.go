// Package modes finds where a density has its mass, and its scale there, from
// nothing but its values.
package modes

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// climbs is the most climbs in a search. A basin that takes one in seven of the
	// dispersed starts is then missed in under one search in a hundred.
	climbs = 64
	// Every remoteEvery-th climb sets out from far around the best mode, not from
	// around the origin, and each from twice as far as the one before, through remoteSizes sizes.
	remoteEvery, remoteSizes = 2, 8
	// Dispersal is how far from the origin the others set out, and chains that were given no start.
	Dispersal = 2
	// negligible is how far a mode's log mass may lie below the best one's. The
	// estimates are rough, so it is much more than the mass that would matter.
	negligible = 15
	// apart is the squared distance, in standard deviations, within which two modes are one.
	apart = 4
	// shallow is the depth of a valley, in log density, that chains hardly notice.
	shallow = 1
	// probes is the number of pairs of points from which a mode's mass is estimated.
	probes = 6
)

// A Point is a place, and the log density there.
type Point struct {
	X          []float64
	LogDensity float64
}

// A Mode is a normal approximation of the density around a point.
type Mode struct {
	Point
	Frame Frame
	// LogMass estimates the log of the density's integral there, up to a constant.
	LogMass float64
}

// Standard returns the mode of the standard normal in d dimensions.
func Standard(d int) Mode { return Mode{Point: Point{X: make([]float64, d)}, Frame: unitFrame(d)} }

// A Search climbs a density from many starts.
type Search struct {
	LogDensity func(x []float64) float64
	// Budget is the most calls of LogDensity.
	Budget int
	// Random is the stream of a single lane.
	Random *lanes.Streams
	// Wary keeps the search from asking about absurd points, at some cost in evaluations and in modes beyond deep valleys.
	Wary bool

	fence *fence
	spent int
	// probes holds the standard normals with which every mass is estimated, so
	// that their noise cancels in comparisons.
	probes [][]float64
	found  []Mode
	trial  []float64
}

// From climbs from the starts and then from random points, and returns the distinct
// modes, heaviest first. Without a budget, they are the starts, with unit frames.
func (s *Search) From(starts []Point) []Mode {
	d := len(starts[0].X)
	s.trial = make([]float64, d)
	if s.Wary {
		s.fence = newFence(starts)
	}
	for range probes {
		s.probes = append(s.probes, s.normals(d))
	}
	for _, start := range starts {
		s.add(s.climb(start, unitFrame(d)))
	}
	// The last quarter of the budget is for finishing a climb, not for starting one.
	for i := len(starts); i < climbs && 4*s.spent < 3*s.Budget; i++ {
		x, frame := s.dispersed(d), unitFrame(d)
		if i%remoteEvery == remoteEvery-1 {
			x, frame = s.Near(s.found[0], float64(int(4)<<(i/remoteEvery%remoteSizes))), s.found[0].Frame.clone()
		}
		if start := (Point{x, s.at(x)}); !math.IsInf(start.LogDensity, -1) {
			s.add(s.climb(start, frame))
		}
	}
	return s.found
}

// add keeps a mode, unless it shares its hill with a heavier one. It drops the
// lighter ones that share its hill, and those that it makes negligible.
func (s *Search) add(mode Mode) {
	var kept []Mode
	for _, known := range s.found {
		switch {
		case mode.LogMass < known.LogMass-negligible:
			return
		case known.LogMass < mode.LogMass-negligible:
		case !s.sameHill(known, mode):
			kept = append(kept, known)
		case known.LogMass >= mode.LogMass:
			return
		}
	}
	s.found = append(kept, mode) //nolint:gocritic // kept replaces found.
	slices.SortStableFunc(s.found, func(a, b Mode) int { return cmp.Compare(b.LogMass, a.LogMass) })
}

// sameHill reports whether no valley lies on the line between two modes.
func (s *Search) sameHill(a, b Mode) bool {
	line := difference(b.X, a.X)
	return a.Frame.distance(a.X, b.X) < apart || !slices.ContainsFunc([]float64{0.5, 0.2, 0.8}, func(t float64) bool {
		return s.along(a.X, t, line) < min(a.LogDensity, b.LogDensity)-shallow
	})
}

// covered reports whether a mode that was found is as heavy as m, and close to it.
func (s *Search) covered(m Mode) bool {
	return slices.ContainsFunc(s.found, func(known Mode) bool {
		return known.LogMass >= m.LogMass && known.Frame.distance(known.X, m.X) < apart
	})
}

// Near draws a point from a mode's normal, with its standard deviations times spread.
func (s *Search) Near(mode Mode, spread float64) []float64 {
	x := slices.Clone(mode.X)
	addTo(x, spread, mode.Frame.times(s.normals(len(x))))
	return x
}

// dispersed draws a point from (-Dispersal, Dispersal)ᵈ.
func (s *Search) dispersed(d int) []float64 {
	u := lanes.NewMat(d, 1)
	s.Random.Uniforms(u)
	lanes.Affine(u.Flat(), u.Flat(), 2*Dispersal, -Dispersal)
	return u.Flat()
}

func (s *Search) normals(d int) []float64 {
	z := lanes.NewMat(d, 1)
	s.Random.Normals(z)
	return z.Flat()
}

// at returns the log density at x, or -Inf where it is not finite, out of reach or beyond the budget.
func (s *Search) at(x []float64) float64 {
	if s.fence != nil {
		return s.fence.guard(x, s.evaluate)
	}
	return s.evaluate(x)
}

func (s *Search) evaluate(x []float64) float64 {
	if s.spent < s.Budget {
		s.spent++
		if logDensity := s.LogDensity(x); logDensity < math.Inf(1) {
			return logDensity
		}
	}
	return math.Inf(-1)
}

// along returns the log density at x + t·direction.
func (s *Search) along(x []float64, t float64, direction []float64) float64 {
	copy(s.trial, x)
	addTo(s.trial, t, direction)
	return s.at(s.trial)
}

// weigh estimates the log mass around p as the median of ln π - ln N over draws from
// the normal N that the frame gives. That is exact for a normal density. It is low
// for a frame that is too wide, and low at the tip of a spike, however high.
func (s *Search) weigh(p Point, frame Frame) Mode {
	var ratios []float64
	for _, z := range s.probes {
		step, half := frame.times(z), float64(0.5*lanes.Dot(z, z))
		ratios = append(ratios, s.along(p.X, 1, step)+half, s.along(p.X, -1, step)+half)
	}
	slices.Sort(ratios)
	return Mode{p, frame.clone(), ratios[probes] + frame.logVolume()}
}
