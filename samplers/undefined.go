package samplers

import "github.com/roadrunner/roadrunner/lanes"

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
