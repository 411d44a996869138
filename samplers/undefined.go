package samplers

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// undefined counts each lane's proposals whose log density was NaN, and holds the first of them.
type undefined struct {
	count lanes.Vec
	first *lanes.Mat
}

// reject makes the log densities that are NaN -Inf, and notes them. The points
// that are NaN themselves were not asked about, and get -Inf with no note.
func (u *undefined) reject(logDensity lanes.Vec, x *lanes.Mat) {
	for lane, first := range x.Flat()[:len(logDensity)] {
		// If either is NaN, so is their difference, and one test is cheaper than two.
		if math.IsNaN(logDensity[lane] - first) {
			u.rejectLane(logDensity, x, lane)
		}
	}
}

func (u *undefined) rejectLane(logDensity lanes.Vec, x *lanes.Mat, lane int) {
	switch {
	case math.IsNaN(x.Row(0)[lane]):
		logDensity[lane] = math.Inf(-1)
	case math.IsNaN(logDensity[lane]):
		logDensity[lane] = math.Inf(-1)
		if u.count[lane]++; u.count[lane] == 1 {
			u.first.SetColumn(lane, x.Column(nil, lane))
		}
	}
}

// Undefined returns how many proposals of the block's i-th replicate had a log
// density of NaN, and so were rejected, and describes one of them.
func (b *Block) Undefined(i int) (count int, example string) {
	for lane, end := b.LanesOf(i); lane < end; lane++ {
		if count += int(b.undefined.count[lane]); count > 0 && example == "" {
			example = b.describe(b.undefined.first, lane)
		}
	}
	return count, example
}

// describe gives the point that has a lane's coordinates, and why its density is not finite.
func (b *Block) describe(coordinates *lanes.Mat, lane int) string {
	x, _ := b.Target.Point(coordinates)
	return b.Target.Space().Describe(x.Column(nil, lane)) + b.Target.Why(x, lane)
}
