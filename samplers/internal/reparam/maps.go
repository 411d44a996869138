package reparam

import (
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/state"
)

// Maps is a forward.Transform with a map for each lane of a block. A lane whose
// map is nil keeps its coordinates, and so do all lanes of the zero value.
type Maps struct {
	Lanes    []*Map
	from, to []float64
}

// NewMaps returns no map for any of so many lanes, in d dimensions.
func NewMaps(d, width int) Maps {
	return Maps{make([]*Map, width), make([]float64, d), make([]float64, d)}
}

// Has reports whether a lane has a map.
func (ms Maps) Has(lane int) bool { return ms.Lanes != nil && ms.Lanes[lane] != nil }

// FlatNeck reports whether any map of the lanes from first up to end has one.
func (ms Maps) FlatNeck(first, end int) bool {
	return slices.ContainsFunc(ms.Lanes[first:end], func(m *Map) bool { return m != nil && m.FlatNeck })
}

// Forward sets x to the points with the coordinates u, and logJacobian to ln |dx/du|.
func (ms Maps) Forward(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat) {
	copy(x.Flat(), u.Flat())
	clear(logJacobian)
	for lane, m := range ms.Lanes {
		if m != nil {
			logJacobian[lane] = m.Forward(ms.to, u.Column(ms.from[:0], lane))
			x.SetColumn(lane, ms.to)
		}
	}
}

// Inverse sets u to the coordinates of the points x.
func (ms Maps) Inverse(u, x *lanes.Mat) {
	copy(u.Flat(), x.Flat())
	for lane, m := range ms.Lanes {
		if m != nil {
			m.Inverse(ms.to, x.Column(ms.from[:0], lane))
			u.SetColumn(lane, ms.to)
		}
	}
}

// Code implements [state.Value].
func (ms Maps) Code(c *state.Coder) {
	for lane := range ms.Lanes {
		has := ms.Has(lane)
		if c.Bools(&has); has && c.Restoring() {
			ms.Lanes[lane] = &Map{}
		}
		if has {
			ms.Lanes[lane].code(c)
		}
	}
}

func (m *Map) code(c *state.Coder) {
	columns := func(column *[]float64, c *state.Coder) { c.Slices(column) }
	c.Slices(&m.Centre.X)
	c.Floats(&m.Centre.LogDensity, &m.logDet)
	c.Bools(&m.FlatNeck)
	if state.List(c, &m.duals, columns); c.Restoring() {
		m.allocate()
	}
	c.Values(m.axes)
	state.List(c, &m.splines, func(s *spline, c *state.Coder) {
		c.Ints(&s.index, &s.centre)
		c.Floats(&s.step)
		c.Slices(&s.direction, &s.scores)
		state.List(c, &s.knots, columns)
	})
}
