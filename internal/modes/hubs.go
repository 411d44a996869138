package modes

import (
	"cmp"
	"math"
	"slices"
)

const (
	// Holding a hub fixed must take leastSkew from the mean square of the log density's cubic part,
	// and the share leastShare of it. A sampler hardly notices less, as in a plain regression.
	leastSkew, leastShare = 0.05, 0.25
	// At most mostHubs are chosen, from twice as many candidates. Each adds to the cost.
	mostHubs = 6
	// skewProbes is the number of draws at which the cubic part is measured.
	skewProbes = 12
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
	fixed := s.candidates(m.Point, draws)
	held := s.skew(m, draws, fixed)
	for k := range slices.Backward(fixed) {
		others := slices.Concat(fixed[:k], fixed[k+1:])
		if free := s.skew(m, draws, others); free-held < max(leastSkew, leastShare*free) {
			fixed, held = others, free
		}
	}
	for _, i := range fixed[:min(len(fixed), mostHubs, len(m.X)/2)] {
		hubs = append(hubs, hub{i, math.Sqrt(dot(m.Frame.row(i), m.Frame.row(i)))})
	}
	return hubs, true
}

// candidates returns the coordinates with the greatest part in the cubic terms, greatest first.
// It moves them independently, so that an effect which merely follows a hub cannot pass for it.
func (s *Search) candidates(p Point, draws Frame) []int {
	axes, parts := unitFrame(len(p.X)), make([]float64, len(p.X))
	s.fitAxes(p, axes, wideReach)
	for _, z := range draws[:skewProbes/2] {
		step := axes.times(z)
		whole := s.cubic(p.X, step)
		for i, v := range step {
			step[i] = 0
			part := whole - s.cubic(p.X, step)
			step[i], parts[i] = v, math.FMA(part, part, parts[i])
		}
	}
	order := make([]int, len(parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(parts[j], parts[i]) })
	return order[:min(len(order), 2*mostHubs)]
}

// skew returns the mean square of the cubic part at draws in a mode's frame, given that some coordinates are fixed.
func (s *Search) skew(m Mode, draws Frame, fixed []int) (meanSquare float64) {
	// Coordinate i stays where it is for the draws that are perpendicular to row i of the frame.
	var rows Frame
	for _, i := range fixed {
		rows = append(rows, m.Frame.row(i))
	}
	for k := range rows {
		draws, rows = draws.across(rows[k]), rows.across(rows[k])
	}
	for _, z := range draws {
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

// across returns the vectors less their parts along v.
func (f Frame) across(v []float64) Frame {
	rest, squared := f.clone(), dot(v, v)
	for _, w := range rest {
		addTo(w, -dot(w, v)/squared, v)
	}
	return rest
}

func (f Frame) row(i int) (row []float64) {
	for _, axis := range f {
		row = append(row, axis[i])
	}
	return row
}
