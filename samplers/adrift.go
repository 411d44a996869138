package samplers

import (
	"math"
	"slices"
)

// Adrift returns an error if the density never falls along some coordinate from where the first
// chain stands. A walk with a fixed step drifts that way too slowly for [Block.RunOff] to see.
// The evaluations are not counted, so it is for a target on which they have no effect.
func (b *Block) Adrift() error {
	for i := range b.Dimension {
		for _, side := range []float64{-1, 1} {
			lane, err := b.endless(b.Chains[0], i, side)
			if err != nil {
				return err
			}
			if lane >= 0 {
				return b.improper(0, lane, "is drifting where the density never falls, at")
			}
		}
	}
	return nil
}

// endless returns a lane in which the density is no lower far out to one side of coordinate i, or -1.
// It looks at several distances, because the nearer may be within a wide target, and rounding can spoil the farther.
func (b *Block) endless(c *Chain, i int, side float64) (int, error) {
	probes, logDensity, level := c.X.Clone(), b.Vec(), slices.Repeat([]bool{true}, b.Width)
	for _, times := range []float64{0x1p10, 0x1p20, farther} {
		for lane, x := range c.X.Row(i) {
			probes.Row(i)[lane] = side * times * max(math.Abs(x), 1)
		}
		if err := b.Chart.Evaluate(logDensity, probes); err != nil {
			return -1, err
		}
		for lane, there := range logDensity {
			level[lane] = level[lane] && there >= c.LogDensity[lane]-leastFall
		}
		if !slices.Contains(level, true) {
			break
		}
	}
	return slices.Index(level, true), nil
}
