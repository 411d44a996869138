package forward

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// A Side describes the parameter that one coordinate of a space moves.
type Side struct {
	// Row is the parameter's row in a point.
	Row int
	// Bounds counts the parameter's finite bounds.
	Bounds int
	// Logarithmic is set if the coordinate is a log or a logit under [Space.Unconstrained].
	Logarithmic bool
	// Below LowBrink and above HighBrink, such a coordinate's parameter lies within a few
	// roundings of a bound. They are infinite where there is none.
	LowBrink, HighBrink float64
}

// logLeastGap returns the log of the distance from a bound that a double still holds to a few bits.
func logLeastGap(bound float64) float64 { return max(lanes.LogOf(math.Abs(bound)*0x1p-48), -700) }

func (p part) brinks(entry int) (low, high float64) {
	switch hasLower, hasUpper := !math.IsInf(p.lower, 0), !math.IsInf(p.upper, 0); {
	case p.simplex:
		return logLeastGap(0), -logLeastGap(0)
	case p.ordered == 1 && entry > 0:
		return logLeastGap(0), math.Inf(1)
	case hasLower && hasUpper:
		logWidth := lanes.LogOf(p.upper - p.lower)
		return logLeastGap(p.lower) - logWidth, logWidth - logLeastGap(p.upper)
	case hasLower:
		return logLeastGap(p.lower), math.Inf(1)
	case hasUpper:
		return logLeastGap(p.upper), math.Inf(1)
	}
	return math.Inf(-1), math.Inf(1)
}

// Sides describes each coordinate.
func (s *Space) Sides() (sides []Side) {
	for _, p := range s.parts {
		for i := range p.free.End - p.free.First {
			side := Side{Row: p.rows.First + i}
			lower, upper := s.Bounds(side.Row)
			for _, bound := range []float64{lower, upper} {
				if !math.IsInf(bound, 0) {
					side.Bounds++
				}
			}
			side.Logarithmic = side.Bounds > 0 || p.ordered == 1 && i > 0
			side.LowBrink, side.HighBrink = p.brinks(i)
			sides = append(sides, side)
		}
	}
	return sides
}

// Compact reports whether every parameter has two bounds.
func (s *Space) Compact() bool {
	return !slices.ContainsFunc(s.Sides(), func(side Side) bool { return side.Bounds < 2 })
}

// Shift returns a copy of point with x in one row. The other entries of a
// simplex make room, in proportion.
func (s *Space) Shift(point []float64, row int, x float64) []float64 {
	shifted := slices.Clone(point)
	for _, p := range s.parts {
		if p.simplex && p.rows.First <= row && row < p.rows.End {
			for i := p.rows.First; i < p.rows.End; i++ {
				shifted[i] *= (1 - x) / (1 - point[row])
			}
		}
	}
	shifted[row] = x
	return shifted
}
