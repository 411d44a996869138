package reparam

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// A Map is a reparameterisation that makes a funnel about standard normal (26). A point's coordinates
// u are v, along the axes of its conditional, and then h, the normal scores of the scale parameters:
//
//	x = mode(h) + coordinateWidths(h) ∘ Σ_j axisWidths_j(h)·v_j·axis_j.
//
// Each scale parameter adds a linear spline to the mode and to the logs of the widths.
// It has a knot at each step of the profile, and runs straight on beyond the last.
type Map struct {
	// Centre is the mode of the conditional with the most mass.
	Centre modes.Point
	// FlatNeck is set if the mass stays the same while the funnel narrows a hundredfold, as an improper one's does.
	FlatNeck bool

	axes    *lanes.Mat
	duals   linalg.Matrix
	logDet  float64
	splines []spline

	// The rest is scratch space for one point. The shape is a mode and then the two kinds of widths.
	shape, scratch lanes.Vec
}

// A spline holds, for each knot of a scale parameter, its normal score and what it adds to the shape.
type spline struct {
	scaleParameter
	knots  linalg.Matrix
	scores []float64
	// centre is the index of the centre's knot.
	centre int
}

// mostLogWidth limits the logs of the widths, so that they cannot overflow at a far start.
const mostLogWidth = 20

// newMap returns a map with the axes of a conditional, and as yet no splines.
func (f *funnel) newMap(centre conditional) *Map {
	m := &Map{Centre: centre.Point, duals: linalg.Clone(f.duals), logDet: centre.logMass - centre.LogDensity}
	m.allocate()
	for j, axis := range f.axesOf(centre) {
		copy(m.axes.Row(j), axis)
		lanes.Div(m.duals[j], m.duals[j], centre.coordinateWidths)
		linalg.Scale(m.duals[j], 1/centre.axisWidths[j])
	}
	return m
}

// allocate makes room for the axes and the scratch space, by the sizes of the centre and the duals.
func (m *Map) allocate() {
	d, free := len(m.Centre.X), len(m.duals)
	m.axes, m.shape, m.scratch = lanes.NewMat(free, d), lanes.NewVec(2*d+free, 0), lanes.NewVec(d, 0)
}

// addSpline takes a scale parameter's profiles down and up from the centre.
func (m *Map) addSpline(p scaleParameter, centre conditional, down, up []conditional) {
	slices.Reverse(down)
	profile, atCentre := slices.Concat(down, []conditional{centre}, up), slices.Concat(centre.coordinateWidths, centre.axisWidths)
	s := spline{scaleParameter: p, scores: normalScores(profile, centre), centre: len(down)}
	for _, c := range profile {
		logs := slices.Concat(c.coordinateWidths, c.axisWidths)
		lanes.Div(logs, logs, atCentre)
		lanes.Log(logs, logs)
		s.knots = append(s.knots, append(linalg.Difference(c.X, centre.X), logs...))
	}
	m.FlatNeck = m.FlatNeck || hasFlatNeck(profile, centre)
	m.splines, m.logDet = append(m.splines, s), m.logDet+lanes.LogOf(p.step)
}

// hasFlatNeck reports whether the conditionals with about the centre's mass differ a hundredfold in a coordinate's width.
func hasFlatNeck(profile []conditional, centre conditional) bool {
	const about, hundredfold = 0.1, 100
	alike := slices.DeleteFunc(slices.Clone(profile), func(c conditional) bool { return math.Abs(c.logMass-centre.logMass) > about })
	ratios := slices.Clone(alike[0].coordinateWidths)
	lanes.Div(ratios, ratios, alike[len(alike)-1].coordinateWidths)
	return slices.Max(ratios) > hundredfold || slices.Min(ratios) < 1.0/hundredfold
}

// normalScores returns, for each conditional, about the number that has as much of the
// standard normal below it as the conditional has of the mass (25), by Pólya's (1949) formula.
func normalScores(profile []conditional, centre conditional) (scores []float64) {
	// The density between two knots is their geometric mean. The tails count for one more step each.
	root := func(k int) float64 { return lanes.ExpOf(max(profile[k].logMass-centre.logMass, -2*depth) / 2) }
	below, total := make([]float64, len(profile)), 0.0
	for k := range len(profile) + 1 {
		if total = math.FMA(root(max(k-1, 0)), root(min(k, len(profile)-1)), total); k < len(below) {
			below[k] = total
		}
	}
	for _, mass := range below {
		share := mass / total
		scores = append(scores, math.Copysign(math.Sqrt(-math.Pi/2*lanes.LogOf(4*share*(1-share))), share-0.5))
	}
	// The spline runs on from its last pieces, and if those were steep, heavy-tailed proposals would overflow.
	last := len(scores) - 1
	scores[0], scores[last] = min(scores[0], scores[1]-1), max(scores[last], scores[last-1]+1)
	return scores
}

// Forward sets x to the point with the coordinates u, and returns ln |dx/du|.
func (m *Map) Forward(x, u []float64) float64 {
	v, h := u[:len(m.duals)], u[len(m.duals):]
	mode, coordinateWidths, axisWidths, logJacobian := m.interpolate(h)
	lanes.Mul(axisWidths, axisWidths, v)
	lanes.Combine(x, m.axes, axisWidths)
	lanes.MulAdd(x, x, coordinateWidths, mode)
	return logJacobian
}

// Inverse sets u to the coordinates of the point x, and returns what Forward would.
func (m *Map) Inverse(u, x []float64) float64 {
	v, h := u[:len(m.duals)], u[len(m.duals):]
	lanes.Sub(m.scratch, x, m.Centre.X)
	for k, s := range m.splines {
		position := m.scratch[s.index]/s.step + float64(s.centre)
		linalg.AddScaled(m.scratch, -m.scratch[s.index], s.direction)
		below := int(min(max(position, 0), float64(len(s.knots)-2)))
		h[k] = math.FMA(position-float64(below), s.scores[below+1]-s.scores[below], s.scores[below])
	}
	mode, coordinateWidths, axisWidths, logJacobian := m.interpolate(h)
	lanes.Sub(m.scratch, x, mode)
	lanes.Div(m.scratch, m.scratch, coordinateWidths)
	for j, dual := range m.duals {
		v[j] = lanes.Dot(dual, m.scratch) / axisWidths[j]
	}
	return logJacobian
}

// interpolate returns the shape of the conditional at h. The next call overwrites it.
func (m *Map) interpolate(h []float64) (mode, coordinateWidths, axisWidths lanes.Vec, logJacobian float64) {
	clear(m.shape)
	for k, s := range m.splines {
		below, _ := slices.BinarySearch(s.scores[1:len(s.scores)-1], h[k])
		gap := s.scores[below+1] - s.scores[below]
		fraction := (h[k] - s.scores[below]) / gap
		linalg.AddScaled(m.shape, 1-fraction, s.knots[below])
		linalg.AddScaled(m.shape, fraction, s.knots[below+1])
		logJacobian -= lanes.LogOf(gap)
	}
	d := len(m.Centre.X)
	mode, logs := m.shape[:d], m.shape[d:]
	lanes.Add(mode, mode, m.Centre.X)
	for i, v := range logs {
		logs[i] = min(max(v, -mostLogWidth), mostLogWidth)
		logJacobian += logs[i]
	}
	lanes.Exp(logs, logs)
	return mode, logs[:d], logs[d:], logJacobian + m.logDet
}
