package reparam

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

const (
	// Holding a scale parameter fixed must take leastSkew from the mean square of the log density's cubic
	// part, and the share leastShare of it. A sampler hardly notices less, as in a plain regression.
	leastSkew, leastShare = 0.05, 0.25
	// Many slightly skewed effects can drown that. So the leading candidates are kept
	// too, for as long as each has more than the share prominent of all the contributions left.
	prominent = 0.6
	// One with less than the share distinct, and less than standout times the mean
	// contribution, is just one of many effects. A contribution below rounding is none.
	distinct, standout, rounding = 0.3, 8, 1e-12
	// mostScaleParameters bounds the cost, which grows with each of them.
	mostScaleParameters = 6
	// Scale parameters that are correlated by more than strongCorrelation move together, or each would hold the other back.
	strongCorrelation = 0.7
	// The cubic part is measured at skewDraws draws, and each coordinate's contribution to it at contributionDraws.
	skewDraws, contributionDraws = 12, 4
)

// A scaleParameter is a coordinate given which the density is much nearer to normal, such as
// the scale of a hierarchical model's effects. Its step is about its standard deviation.
type scaleParameter struct {
	index int
	step  float64
	// direction is 1 in its own coordinate, and holds the regression slopes of the later scale parameters that move with it.
	direction []float64
}

func newScaleParameter(factor modes.Cholesky, before []int, i int, later []int) scaleParameter {
	p := scaleParameter{i, factor.SD(i, before), make([]float64, len(factor))}
	p.direction[i] = 1
	for _, j := range later {
		if covariance := factor.Covariance(i, j, before); math.Abs(covariance) > strongCorrelation*p.step*factor.SD(j, before) {
			p.direction[j] = covariance / (p.step * p.step)
		}
	}
	return p
}

// findScaleParameters reports whether the density around a mode is skewed, and returns its scale parameters,
// if any. It fixes all the candidates, and from the weakest on frees those that make little difference.
func findScaleParameters(s *modes.Search, m modes.Mode) (scales []scaleParameter, skewed bool) {
	var draws linalg.Matrix
	for range skewDraws {
		draws = append(draws, s.Normals(len(m.X)))
	}
	if skew(s, m, draws, nil) < leastSkew {
		return nil, false
	}
	fixed, leading := candidates(s, m, draws[:contributionDraws])
	ifFixed := skew(s, m, draws, fixed)
	for k := range slices.Backward(fixed) {
		others := slices.Concat(fixed[:k], fixed[k+1:])
		if ifFree := skew(s, m, draws, others); k >= leading && ifFree-ifFixed < max(leastSkew, leastShare*ifFree) {
			fixed, ifFixed = others, ifFree
		}
	}
	for k, i := range fixed {
		scales = append(scales, newScaleParameter(m.Factor, fixed[:k], i, fixed[k+1:]))
	}
	return scales, true
}

// candidates picks, one by one, the coordinates that contribute most to the cubic terms that are left. It
// moves them independently, so that an effect which merely follows a scale parameter cannot pass for it.
func candidates(s *modes.Search, m modes.Mode, draws linalg.Matrix) (fixed []int, leading int) {
	axes := linalg.Identity(len(m.X))
	s.ScaleAxes(m.Point, axes, modes.CoarseSpacing)
	for len(fixed) < min(mostScaleParameters, len(m.X)/2) {
		contributions := cubicContributions(s, m.X, axes, draws)
		i := floats.MaxIdx(contributions)
		total := 0.0
		for _, contribution := range contributions {
			total += contribution
		}
		if contributions[i] < max(min(distinct, standout/float64(len(contributions)))*total, rounding) {
			break
		}
		if leading == len(fixed) && contributions[i] > prominent*total {
			leading++
		}
		fixed, axes[i][i] = append(fixed, i), 0
	}
	return fixed, leading
}

// cubicContributions returns, for each coordinate, the mean square of the cubic terms that it shares
// with others, over steps that go a whole axis up or down in each, by the signs of the draws.
func cubicContributions(s *modes.Search, x []float64, axes, draws linalg.Matrix) []float64 {
	own, contributions := make([]float64, len(x)), make([]float64, len(x))
	for i, axis := range axes {
		own[i] = cubicPart(s, x, axis)
	}
	for _, z := range draws {
		step := make([]float64, len(x))
		for i, axis := range axes {
			step[i] = math.Copysign(axis[i], z[i])
		}
		whole := cubicPart(s, x, step)
		for i, v := range step {
			step[i] = 0
			shared := math.FMA(-math.Copysign(1, v), own[i], whole-cubicPart(s, x, step))
			step[i], contributions[i] = v, math.FMA(shared, shared/contributionDraws, contributions[i])
		}
	}
	return contributions
}

// skew returns the mean square of the cubic part at draws from a mode's normal, given that some coordinates are fixed.
func skew(s *modes.Search, m modes.Mode, draws linalg.Matrix, fixed []int) (meanSquare float64) {
	for _, z := range m.Factor.Condition(fixed, draws) {
		cubic := cubicPart(s, m.X, m.Factor.Times(z))
		meanSquare = math.FMA(cubic, cubic/skewDraws, meanSquare)
	}
	return meanSquare
}

// cubicPart returns the cubic part of the log density's change over a step from x (22), or 0 if the step meets a density of 0.
func cubicPart(s *modes.Search, x, step []float64) float64 {
	slope := func(t float64) float64 { return float64((s.Along(x, t, step) - s.Along(x, -t, step)) / (2 * t)) }
	if cubic := (slope(1) - slope(0.5)) / 0.75; math.Abs(cubic) < math.Inf(1) {
		return cubic
	}
	return 0
}
