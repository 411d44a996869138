package modes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// Holding a hub fixed must take leastSkew from the mean square of the log density's cubic part,
	// and the share leastShare of it. A sampler hardly notices less, as in a plain regression.
	leastSkew, leastShare = 0.05, 0.25
	// mostHubs bounds the cost, which grows with each hub.
	mostHubs = 6
	// Given the other hubs, one must keep the share leastFreedom of its sd, since its steps are taken with them fixed.
	leastFreedom = 0.2
	// The cubic part is measured at skewProbes draws, and shared out among the coordinates at partProbes.
	skewProbes, partProbes = 12, 4
)

// A hub is a coordinate without which the density is much nearer to normal, such as the
// scale of a hierarchical model's effects. Its step is about its standard deviation.
type hub struct {
	index int
	step  float64
}

// hubs reports whether the density around a mode is skewed, and returns its hubs, if any. It
// fixes all the candidates, and from the weakest on frees those that make little difference.
func (s *Search) hubs(m Mode) (hubs []hub, skewed bool) {
	var draws Frame
	for range skewProbes {
		draws = append(draws, s.normals(len(m.X)))
	}
	if s.skew(m, draws, nil) < leastSkew {
		return nil, false
	}
	fixed := s.candidates(m, draws[:partProbes])
	held := s.skew(m, draws, fixed)
	for k := range slices.Backward(fixed) {
		others := slices.Concat(fixed[:k], fixed[k+1:])
		if free := s.skew(m, draws, others); free-held < max(leastSkew, leastShare*free) {
			fixed, held = others, free
		}
	}
	for _, i := range fixed {
		hubs = append(hubs, hub{i, m.Frame.sd(i, nil)})
	}
	return hubs, true
}

// candidates picks, one by one, the coordinates with the greatest part in the cubic terms that are
// left. It moves them independently, so that an effect which merely follows a hub cannot pass for it.
func (s *Search) candidates(m Mode, draws Frame) (fixed []int) {
	axes := unitFrame(len(m.X))
	s.fitAxes(m.Point, axes, wideReach)
	for len(fixed) < min(mostHubs, len(m.X)/2) {
		parts := s.cubicParts(m.X, axes, draws)
		i := floats.MaxIdx(parts)
		for parts[i] > 0 && m.Frame.sd(i, fixed) < leastFreedom*m.Frame.sd(i, nil) {
			parts[i] = 0
			i = floats.MaxIdx(parts)
		}
		// Less than this is rounding.
		if parts[i] < 1e-12 {
			break
		}
		fixed, axes[i][i] = append(fixed, i), 0
	}
	return fixed
}

// cubicParts returns, for each coordinate, the sum over the draws of the squared cubic terms that hold it.
func (s *Search) cubicParts(x []float64, axes, draws Frame) []float64 {
	parts := make([]float64, len(x))
	for _, z := range draws {
		step := axes.times(z)
		whole := s.cubic(x, step)
		for i, v := range step {
			step[i] = 0
			part := whole - s.cubic(x, step)
			step[i], parts[i] = v, math.FMA(part, part, parts[i])
		}
	}
	return parts
}

// skew returns the mean square of the cubic part at draws in a mode's frame, given that some coordinates are fixed.
func (s *Search) skew(m Mode, draws Frame, fixed []int) (meanSquare float64) {
	for _, z := range m.Frame.given(fixed, draws) {
		cubic := s.cubic(m.X, m.Frame.times(z))
		meanSquare = math.FMA(cubic, cubic/skewProbes, meanSquare)
	}
	return meanSquare
}

// cubic returns the cubic part of the log density's change over a step from x, or 0 if a wall is in the way.
func (s *Search) cubic(x, step []float64) float64 {
	slope := func(t float64) float64 { return (s.along(x, t, step) - s.along(x, -t, step)) / (2 * t) }
	if cubic := (slope(1) - slope(0.5)) / 0.75; math.Abs(cubic) < math.Inf(1) {
		return cubic
	}
	return 0
}
