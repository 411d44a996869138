package samplers

import (
	"math"
	"reflect"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

// slice is a slice sampler in one dimension that only shrinks its interval, which takes a varying count of draws.
// With shared set, it takes them from a stream that all lanes step together.
type slice struct {
	shared bool
	random *lanes.MaskedStreams
}

func (s slice) Start(b *Block) (Sampler, error) {
	s.random = b.MaskedStreams("slice", 0)
	return s, nil
}

func (slice) Adapt(*Block) {}

func (s slice) Move(b *Block) {
	const width = 20
	c, u, y, atY := b.Chains[0], b.Mat(2), b.Mat(1), b.Vec()
	c.Random.Uniforms(u)
	height, left, right, searching := b.Vec(), b.Vec(), b.Vec(), lanes.NewVec(b.Width, 1)
	for lane, x := range c.X.Row(0) {
		height[lane], left[lane] = c.LogDensity[lane]+math.Log(u.Row(0)[lane]), x-width*u.Row(1)[lane]
		right[lane] = left[lane] + width
	}
	for lanes.Count(searching, 1) > 0 {
		if s.shared {
			c.Random.Uniforms(y)
		} else {
			s.random.Uniforms(y, searching)
		}
		for lane, share := range y.Row(0) {
			y.Row(0)[lane] = left[lane] + share*(right[lane]-left[lane])
		}
		b.Evaluate(atY, y)
		for lane, v := range y.Row(0) {
			switch {
			case searching[lane] == 0:
			case atY[lane] > height[lane]:
				c.X.Row(0)[lane], c.LogDensity[lane], searching[lane] = v, atY[lane], 0
			case v < c.X.Row(0)[lane]:
				left[lane] = v
			default:
				right[lane] = v
			}
		}
	}
}

func TestMaskedStreamsLetALaneDrawAVaryingCount(t *testing.T) {
	target := newPlain(forward.Parameters{{Name: "x"}}, func(x []float64) float64 { return -square(x[0]-1) / 8 })
	for _, shared := range []bool{false, true} {
		_, all := run(t, target, slice{shared: shared}, lanes.Replicates{Count: 9}, fourChains[:1], 4000)
		_, one := run(t, target, slice{shared: shared}, lanes.Replicates{First: 6, Count: 1}, fourChains[:1], 4000)
		if same := reflect.DeepEqual(all.replicates[6], one.replicates[0]); same == shared {
			t.Errorf("with shared = %v, a lane gives %v in a block and %v alone", shared, all.replicates[6], one.replicates[0])
		}
		if worst := all.worstError(summary{[]float64{1}, []float64{2}}); !(worst < tolerance) {
			t.Errorf("off by %.2f", worst)
		}
	}
}
