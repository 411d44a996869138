package samplers

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/modes"
	"github.com/roadrunner/roadrunner/lanes"
)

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

// RunOff returns an error if a chain has gone where no proper target has mass.
func (b *Block) RunOff() error {
	for i, c := range b.Chains {
		if lane := slices.IndexFunc(c.LogDensity, notFinite); lane >= 0 {
			return fmt.Errorf("chain %d reached a point where the log density is %v: %s", i+1, c.LogDensity[lane], b.describe(c.X, lane))
		}
		x, _ := b.Chart.Point(c.X)
		for at, value := range x.Flat() {
			if !(math.Abs(value) < modes.Farthest) {
				return fmt.Errorf("chain %d ran off to %s = %.3g; the target may be improper", i+1, b.Chart.Space.Names()[at/b.Width], value)
			}
		}
	}
	return nil
}
