package lorenz

import (
	"iter"

	"github.com/roadrunner/roadrunner/lanes"
)

// A layout says where the rings of a few replicates lie in the lanes of a Mat.
//
// A ring is cut into pieces, whose number depends on its length alone. Each has
// its own noise and its own sums. A lane holds either a whole ring or one piece
// of it, and both give the same bits.
type layout struct {
	lanes.Replicates
	// pieces is the number of a ring's pieces, and arcs the number of lanes that hold them.
	pieces, arcs int
}

// tileLanes is the width of the widest vector. Any more would crowd the nearest cache.
const tileLanes = 8

// piecesOf leaves each piece the two sites that the next one looks back on.
func piecesOf(sites int) int {
	if sites%lanes.GroupSize == 0 && sites >= 2*lanes.GroupSize {
		return lanes.GroupSize
	}
	return 1
}

// tiles shares the replicates out among layouts. Whole rings are the faster, unless
// there are too few to fill a vector, or their fast variables overflow the cache.
func (e equations) tiles(all lanes.Replicates) iter.Seq[layout] {
	return func(yield func(layout) bool) {
		for rest := all; rest.Count > 0; {
			l := layout{rest, piecesOf(e.K), 1}
			if e.J > 0 || rest.Count < lanes.GroupSize {
				l.arcs = l.pieces
			}
			if l.Count = min(rest.Count, tileLanes/l.arcs); l.Count > lanes.GroupSize {
				l.Count -= l.Count % lanes.GroupSize
			}
			if !yield(l) {
				return
			}
			rest.First, rest.Count = rest.First+l.Count, rest.Count-l.Count
		}
	}
}

// width is the number of lanes, in whole groups.
func (l layout) width() int {
	return (l.Count*l.arcs + lanes.GroupSize - 1) / lanes.GroupSize * lanes.GroupSize
}

// get copies one replicate's ring out of the first rows of m.
func (l layout) get(ring []float64, m *lanes.Mat, replicate int) {
	n, width := len(ring)/l.arcs, m.Width()
	for arc := range l.arcs {
		column := m.Flat()[replicate*l.arcs+arc:]
		for row := range n {
			ring[arc*n+row] = column[row*width]
		}
	}
}

// put copies one replicate's ring into the first rows of m.
func (l layout) put(m *lanes.Mat, replicate int, ring []float64) {
	n := len(ring) / l.arcs
	for arc := range l.arcs {
		m.Slice(0, n).SetColumn(replicate*l.arcs+arc, ring[arc*n:])
	}
}

// fill puts x in all the lanes of one replicate.
func (l layout) fill(v lanes.Vec, replicate int, x float64) {
	v[replicate*l.arcs:][:l.arcs].Fill(x)
}
