package samplers

import (
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/reparam"
)

// warps holds each lane's change of coordinates. A lane that has none keeps the chains' own, and so does the zero value.
type warps struct {
	of       []*reparam.Map
	from, to []float64
}

func newWarps(b *Block) warps {
	return warps{make([]*reparam.Map, b.Width), make([]float64, b.Dimension), make([]float64, b.Dimension)}
}

// at returns a lane's warp, or nil.
func (w *warps) at(lane int) *reparam.Map {
	if w.of == nil {
		return nil
	}
	return w.of[lane]
}

// apply sets x to the points with the coordinates u, and logJacobian to ln |dx/du|.
func (w *warps) apply(x *lanes.Mat, logJacobian lanes.Vec, u *lanes.Mat) {
	w.each((*reparam.Map).Forward, x, logJacobian, u)
}

// undo sets u to the coordinates of the points x, and logJacobian to ln |dx/du|.
func (w *warps) undo(u *lanes.Mat, logJacobian lanes.Vec, x *lanes.Mat) {
	w.each((*reparam.Map).Inverse, u, logJacobian, x)
}

func (w *warps) each(change func(w *reparam.Map, dst, src []float64) float64, dst *lanes.Mat, logJacobian lanes.Vec, src *lanes.Mat) {
	copy(dst.Flat(), src.Flat())
	clear(logJacobian)
	for lane, warp := range w.of {
		if warp != nil {
			logJacobian[lane] = change(warp, w.to, src.Column(w.from[:0], lane))
			dst.SetColumn(lane, w.to)
		}
	}
}

// Level reports whether a lane's warm-up found a funnel whose mass does not fall towards its neck.
func (b *Block) Level(lane int) bool {
	warp := b.warps.at(lane)
	return warp != nil && warp.FlatNeck
}
