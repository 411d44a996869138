package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// rejectUndefined makes the log densities that are NaN -Inf, and notes them. The points
// that are NaN themselves were not asked about, and get -Inf with no note.
func (b *Block) rejectUndefined(logDensity lanes.Vec, x *lanes.Mat) {
	for lane, first := range x.Flat()[:len(logDensity)] {
		// If either is NaN, so is their difference, and one test is cheaper than two.
		if math.IsNaN(logDensity[lane] - first) {
			b.rejectIfUndefined(logDensity, x, lane)
		}
	}
}

func (b *Block) rejectIfUndefined(logDensity lanes.Vec, x *lanes.Mat, lane int) {
	switch {
	case math.IsNaN(x.Row(0)[lane]):
		logDensity[lane] = math.Inf(-1)
	case math.IsNaN(logDensity[lane]):
		logDensity[lane] = math.Inf(-1)
		if b.undefined[lane]++; b.undefined[lane] == 1 {
			b.firstUndefined.SetColumn(lane, x.Column(nil, lane))
		}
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
