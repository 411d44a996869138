package lanes

import (
	"github.com/roadrunner/roadrunner/internal/kernel/description"
	"github.com/roadrunner/roadrunner/state"
)

// GroupSize is the number of adjacent lanes that a kernel can treat as the arcs of one ring.
const GroupSize = description.GroupSize

// Strands holds several random streams for each replicate, so that one replicate
// can fill a vector. The draws of a strand do not depend on the lane that makes them.
type Strands struct{ states *Mat }

// Strands opens count streams of each replicate, and shares them out, in order,
// among across adjacent lanes. The width may leave lanes over.
func (r Replicates) Strands(purpose string, count, across, width int) *Strands {
	each := count / across
	states := NewMat(each*description.StateRows, width)
	for strand := range count {
		own, first := r.Streams(purpose, strand).state, strand%each*description.StateRows
		for replicate := range r.Count {
			states.Slice(first, first+description.StateRows).SetColumn(replicate*across+strand/each, own.Column(nil, replicate))
		}
	}
	return &Strands{states}
}

// Code implements [state.Value].
func (s *Strands) Code(c *state.Coder) { c.Values(s.states) }

// Normals fills x and y with independent normal draws; sd is not negative. The
// strands of a lane each fill an equal run of the rows.
func (s *Strands) Normals(x, y *Mat, mean Vec, sd float64) {
	strandWords(x, s.states, x.rows*description.StateRows/s.states.rows)
	surprisals(y.data, x.data)
	toNormalsAround(x, y, mean, sd)
}
