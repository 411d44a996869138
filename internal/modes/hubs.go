package modes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// Holding a hub fixed must take leastSkew from the mean square of the log density's cubic part,
	// and the share leastShare of it. A sampler hardly notices less, as in a plain regression.
	leastSkew, leastShare = 0.05, 0.25
	// Many slightly skewed effects can drown that. So the leading candidates are hubs
	// too, for as long as each has more than the share prominent of all the parts left.
	prominent = 0.6
	// One with less than the share distinct, and less than standout times the mean
	// part, is just one of many effects. A part below rounding is none.
	distinct, standout, rounding = 0.3, 8, 1e-12
	// mostHubs bounds the cost, which grows with each hub.
	mostHubs = 6
	// Hubs that are correlated by more than tied move together, or each would hold the other back.
	tied = 0.7
	// The cubic part is measured at skewProbes draws, and shared out among the coordinates at partProbes.
	skewProbes, partProbes = 12, 4
)

// A hub is a coordinate without which the density is much nearer to normal, such as the
// scale of a hierarchical model's effects. Its step is about its standard deviation.
type hub struct {
	index int
	step  float64
	// way is 1 in the hub's coordinate, and holds the slopes of the later hubs that are tied to it.
	way []float64
}

func newHub(frame Frame, before []int, i int, later []int) hub {
	h := hub{i, frame.sd(i, before), make([]float64, len(frame))}
	h.way[i] = 1
	for _, j := range later {
		rows := frame.given(before, Frame{frame.row(i), frame.row(j)})
		if covariance := lanes.Dot(rows[0], rows[1]); math.Abs(covariance) > tied*h.step*frame.sd(j, before) {
			h.way[j] = covariance / (h.step * h.step)
		}
	}
	return h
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
	fixed, leading := s.candidates(m, draws[:partProbes])
	held := s.skew(m, draws, fixed)
	for k := range slices.Backward(fixed) {
		others := slices.Concat(fixed[:k], fixed[k+1:])
		if free := s.skew(m, draws, others); k >= leading && free-held < max(leastSkew, leastShare*free) {
			fixed, held = others, free
		}
	}
	for k, i := range fixed {
		hubs = append(hubs, newHub(m.Frame, fixed[:k], i, fixed[k+1:]))
	}
	return hubs, true
}

// candidates picks, one by one, the coordinates with the greatest part in the cubic terms that are
// left. It moves them independently, so that an effect which merely follows a hub cannot pass for it.
func (s *Search) candidates(m Mode, draws Frame) (fixed []int, leading int) {
	axes := unitFrame(len(m.X))
	s.fitAxes(m.Point, axes, wideReach)
	for len(fixed) < min(mostHubs, len(m.X)/2) {
		parts := s.cubicParts(m.X, axes, draws)
		i := floats.MaxIdx(parts)
		total := 0.0
		for _, part := range parts {
			total += part
		}
		if parts[i] < max(min(distinct, standout/float64(len(parts)))*total, rounding) {
			break
		}
		if leading == len(fixed) && parts[i] > prominent*total {
			leading++
		}
		fixed, axes[i][i] = append(fixed, i), 0
	}
	return fixed, leading
}

// cubicParts returns, for each coordinate, the mean square of the cubic terms that it shares
// with others, over steps that go a whole axis up or down in each, by the signs of the draws.
func (s *Search) cubicParts(x []float64, axes, draws Frame) []float64 {
	own, parts := make([]float64, len(x)), make([]float64, len(x))
	for i, axis := range axes {
		own[i] = s.cubic(x, axis)
	}
	for _, z := range draws {
		step := make([]float64, len(x))
		for i, axis := range axes {
			step[i] = math.Copysign(axis[i], z[i])
		}
		whole := s.cubic(x, step)
		for i, v := range step {
			step[i] = 0
			part := math.FMA(-math.Copysign(1, v), own[i], whole-s.cubic(x, step))
			step[i], parts[i] = v, math.FMA(part, part/partProbes, parts[i])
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
	slope := func(t float64) float64 { return float64((s.along(x, t, step) - s.along(x, -t, step)) / (2 * t)) }
	if cubic := (slope(1) - slope(0.5)) / 0.75; math.Abs(cubic) < math.Inf(1) {
		return cubic
	}
	return 0
}
