package modes

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

// An axis is rescaled by a factor of at most mostRescale at a time, and at most
// mostRescalings times, which spans ten orders of magnitude either way.
const mostRescale, mostRescalings = 16, 9

// SafeSpacing returns the spacing of finite differences, in axes. Far from the mass it
// is more than was asked for, to keep rounding below 10⁻⁷ of the curvature.
func SafeSpacing(spacing, logDensity float64) float64 {
	return max(spacing, 3e-5*math.Sqrt(math.Abs(logDensity)))
}

// ScaleAxes rescales each axis so that the curvature along it is about 1. It returns the gradient
// and the curvatures along the axes (19), and whether all of them were about right already.
func (s *Search) ScaleAxes(p Point, axes linalg.Matrix, spacing float64) (gradient, curvatures []float64, steady bool) {
	gradient, curvatures, steady = make([]float64, len(axes)), make([]float64, len(axes)), true
	for j, axis := range axes {
		limit, last := float64(mostRescale), 1.0
		for try := 0; s.Remaining() > 0; try++ {
			up, down := s.Along(p.X, spacing, axis), s.Along(p.X, -spacing, axis)
			curvature := secondDifference(p.LogDensity, up, down, spacing)
			sd := 1 / math.Sqrt(math.Abs(curvature))
			if sd > 0.5 && sd < 2 || try == mostRescalings || sd > 1 && slices.Max(axis) > Farthest {
				if sd > 0 {
					gradient[j], curvatures[j] = (up-down)/(2*spacing), curvature
				}
				break
			}
			// An overshoot narrows the limit, so that the axis cannot swing for ever.
			if (sd-1)*(last-1) < 0 {
				limit = math.Sqrt(limit)
			}
			last, steady = min(max(sd, 1/limit), limit), false
			linalg.Scale(axis, last)
		}
	}
	return gradient, curvatures, steady
}

// Hessian returns minus the Hessian along the axes (19), given the curvatures along each. It is clamped
// for a Newton step: its diagonal is positive, and no cross term exceeds what the diagonal allows.
func (s *Search) Hessian(p Point, axes linalg.Matrix, spacing float64, curvatures []float64) linalg.Matrix {
	hessian := linalg.Identity(len(axes))
	for j := range axes {
		hessian[j][j] = ClampCurvature(curvatures[j])
		for k := range j {
			if alongBoth := s.Curvature(p, spacing, linalg.Step(axes[j], 1, axes[k])); !math.IsInf(alongBoth, 0) {
				most := math.Sqrt(hessian[j][j] * hessian[k][k])
				hessian[j][k] = min(max((alongBoth-curvatures[j]-curvatures[k])/2, -most), most)
				hessian[k][j] = hessian[j][k]
			}
		}
	}
	return hessian
}

// ClampCurvature returns a curvature that is positive, and within the range that [Search.ScaleAxes] leaves.
func ClampCurvature(curvature float64) float64 { return min(max(math.Abs(curvature), 0.25), 4) }

// Curvature returns minus the second derivative of the log density along a direction (19).
func (s *Search) Curvature(p Point, spacing float64, direction []float64) float64 {
	return secondDifference(p.LogDensity, s.Along(p.X, spacing, direction), s.Along(p.X, -spacing, direction), spacing)
}

// secondDifference estimates minus the second derivative from three evenly spaced values.
func secondDifference(centre, up, down, spacing float64) float64 {
	return ((centre - up) + (centre - down)) / (spacing * spacing)
}
