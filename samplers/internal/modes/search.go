// Package modes finds where a density has its mass, and its scale there, from
// nothing but its values. The numbers in brackets are those of the equations in
// docs/default-sampler-method.md.
package modes

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

const (
	// climbs is the most climbs in a search, by default. A basin that takes one in seven of the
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
	// massPairs is the number of pairs of points from which a mode's mass is estimated.
	massPairs = 6
)

// A Search climbs a density from many starts.
type Search struct {
	LogDensity func(x []float64) float64
	// Budget is the most calls of LogDensity.
	Budget int
	// Climbs, if set, is the most climbs, those from the starts included.
	Climbs int
	// Mirror adds a climb from the best mode with its signs turned. Many models are nearly symmetric
	// so, and in several dimensions no random start comes near the twin if it is narrow.
	Mirror bool
	// Random is the stream of a single lane.
	Random *lanes.Streams
	// TrustRegion keeps the search from asking about absurd points,
	// at some cost in evaluations and in modes beyond deep valleys.
	TrustRegion bool

	// Hopeless, if set, tells the points that are not worth a climb.
	Hopeless func(x []float64) bool

	region *trustRegion
	spent  int
	// massDraws holds the standard normals with which every mass is estimated, so
	// that their noise cancels in comparisons.
	massDraws [][]float64
	found     []Mode
	trial     []float64
}

// From climbs from the starts and then from random points, and returns the distinct
// modes, heaviest first. Without a budget, they are the starts, with unit covariances.
func (s *Search) From(starts []Point) []Mode {
	d := len(starts[0].X)
	s.trial = make([]float64, d)
	if s.TrustRegion {
		s.region = newTrustRegion(starts)
	}
	for range massPairs {
		s.massDraws = append(s.massDraws, s.Normals(d))
	}
	for _, start := range starts {
		if s.worthClimbing(start.X) {
			s.add(s.Climb(start, linalg.Identity(d)))
		}
	}
	if s.Mirror {
		s.climbFromMirror()
	}
	// The last quarter of the budget is for finishing a climb, not for starting one.
	for i := len(starts); i < cmp.Or(s.Climbs, climbs) && 4*s.spent < 3*s.Budget; i++ {
		x, factor := s.dispersed(d), linalg.Identity(d)
		if i%remoteEvery == remoteEvery-1 {
			x, factor = s.Near(s.found[0], float64(int(4)<<(i/remoteEvery%remoteSizes))), linalg.Clone(s.found[0].Factor)
		}
		if !s.worthClimbing(x) {
			continue
		}
		if start := s.PointAt(x); !math.IsInf(start.LogDensity, -1) {
			s.add(s.Climb(start, factor))
		}
	}
	return s.found
}

func (s *Search) climbFromMirror() {
	x := slices.Clone(s.found[0].X)
	linalg.Scale(x, -1)
	if start := s.PointAt(x); !math.IsInf(start.LogDensity, -1) {
		s.add(s.Climb(start, linalg.Clone(s.found[0].Factor)))
	}
}

func (s *Search) worthClimbing(x []float64) bool {
	return len(s.found) == 0 || s.Hopeless == nil || !s.Hopeless(x)
}

// Remaining returns how many calls of LogDensity the budget still allows.
func (s *Search) Remaining() int { return s.Budget - s.spent }

// Over returns a search of another density in as many dimensions, with this
// one's random numbers and remaining budget. It must come after [Search.From].
func (s *Search) Over(logDensity func(x []float64) float64) *Search {
	return &Search{LogDensity: logDensity, Budget: s.Remaining(), Random: s.Random, massDraws: s.massDraws, trial: make([]float64, len(s.trial))}
}

// add keeps a mode, unless it shares its basin with a heavier one. It drops the
// lighter ones that share its basin, and those that it makes negligible.
func (s *Search) add(mode Mode) {
	var kept []Mode
	for _, known := range s.found {
		switch {
		case mode.LogMass < known.LogMass-negligible:
			return
		case known.LogMass < mode.LogMass-negligible:
		case !s.SameBasin(known, mode):
			kept = append(kept, known)
		case known.LogMass >= mode.LogMass:
			return
		}
	}
	s.found = append(kept, mode) //nolint:gocritic // kept replaces found.
	slices.SortStableFunc(s.found, func(a, b Mode) int { return cmp.Compare(b.LogMass, a.LogMass) })
}

// SameBasin reports whether no valley lies on the line between two modes.
func (s *Search) SameBasin(a, b Mode) bool {
	line := linalg.Difference(b.X, a.X)
	return a.Factor.mahalanobis(a.X, b.X) < apart || !slices.ContainsFunc([]float64{0.5, 0.2, 0.8}, func(t float64) bool {
		return s.Along(a.X, t, line) < min(a.LogDensity, b.LogDensity)-shallow
	})
}

// alreadyFound reports whether a mode that was found is as heavy as m, and close to it.
func (s *Search) alreadyFound(m Mode) bool {
	return slices.ContainsFunc(s.found, func(known Mode) bool {
		return known.LogMass >= m.LogMass && known.Factor.mahalanobis(known.X, m.X) < apart
	})
}

// Near draws a point from a mode's normal, with its standard deviations times spread.
func (s *Search) Near(mode Mode, spread float64) []float64 {
	return linalg.Step(mode.X, spread, mode.Factor.Times(s.Normals(len(mode.X))))
}

// dispersed draws a point from (-Dispersal, Dispersal)ᵈ.
func (s *Search) dispersed(d int) []float64 {
	u := lanes.NewMat(d, 1)
	s.Random.Uniforms(u)
	lanes.Affine(u.Flat(), u.Flat(), 2*Dispersal, -Dispersal)
	return u.Flat()
}

// Normals draws d standard normals.
func (s *Search) Normals(d int) []float64 {
	z := lanes.NewMat(d, 1)
	s.Random.Normals(z)
	return z.Flat()
}

// At returns the log density at x, or -Inf where it is not finite, outside the trust region or beyond the budget.
func (s *Search) At(x []float64) float64 {
	if s.region != nil {
		return s.region.evaluate(x, s.evaluate)
	}
	return s.evaluate(x)
}

// PointAt returns x with the log density there.
func (s *Search) PointAt(x []float64) Point { return Point{x, s.At(x)} }

func (s *Search) evaluate(x []float64) float64 {
	if s.Remaining() > 0 {
		s.spent++
		if logDensity := s.LogDensity(x); logDensity < math.Inf(1) {
			return logDensity
		}
	}
	return math.Inf(-1)
}

// Along returns the log density at x + t·direction.
func (s *Search) Along(x []float64, t float64, direction []float64) float64 {
	copy(s.trial, x)
	linalg.AddScaled(s.trial, t, direction)
	return s.At(s.trial)
}

// withMass returns the mode at p. Its log mass is the median of ln π - ln N over draws from
// the normal N that the factor gives (21). That is exact for a normal density. It is low
// for a factor that is too wide, and low at the tip of a spike, however high.
func (s *Search) withMass(p Point, factor Cholesky) Mode {
	var ratios []float64
	for _, z := range s.massDraws {
		step, half := factor.Times(z), float64(0.5*lanes.Dot(z, z))
		ratios = append(ratios, s.Along(p.X, 1, step)+half, s.Along(p.X, -1, step)+half)
	}
	slices.Sort(ratios)
	return Mode{p, linalg.Clone(factor), ratios[massPairs] + factor.LogDet()}
}
