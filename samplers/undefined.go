package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// rejectUndefined makes the log densities that are NaN -Inf, and notes them. The points
// that are NaN themselves were not asked about, and get -Inf with no note.
func (b *Block) rejectUndefined(logDensity lanes.Vec, x *lanes.Mat) {
	for lane, first := range x.Flat()[:len(logDensity)] {
		if !math.IsNaN(first) && !math.IsNaN(logDensity[lane]) {
			continue
		}
		if logDensity[lane] = math.Inf(-1); !math.IsNaN(first) {
			b.noteUndefined(x, lane)
		}
	}
}

func (b *Block) noteUndefined(x *lanes.Mat, lane int) {
	if b.undefined[lane]++; b.undefined[lane] == 1 {
		b.firstUndefined.SetColumn(lane, x.Column(nil, lane))
	}
}

// Undefined returns how many of a lane's proposals had a log density of NaN,
// and so were rejected, and spells the first of them.
func (b *Block) Undefined(lane int) (count int, first string) {
	if b.undefined[lane] == 0 {
		return 0, ""
	}
	return int(b.undefined[lane]), b.describe(b.firstUndefined, lane)
}

// describe spells the point that has a lane's coordinates, and why its density is not finite.
func (b *Block) describe(coordinates *lanes.Mat, lane int) string {
	x, _ := b.Chart.Point(coordinates)
	return b.Chart.Space.Describe(x.Column(nil, lane)) + b.Chart.Why(x, lane)
}
