package samplers

import (
	"math"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func TestDispersedStartsFindASmallOrFarSupport(t *testing.T) {
	for name, inside := range map[string]func(x []float64) bool{
		"far":    func(x []float64) bool { return x[0] > 300 },
		"thin":   func(x []float64) bool { return math.Abs(x[0]+5000*x[1]) < 1 },
		"corner": func(x []float64) bool { return slices.Max(x) < -3 },
	} {
		target := newPlain(forward.Parameters{{Name: "x", Value: forward.Parameter{Size: 20}}}, func(x []float64) float64 {
			if inside(x) {
				return 0
			}
			return math.Inf(-1)
		})
		b, err := NewBlock(target, lanes.Replicates{Seed: 1, Count: 64}, [][]float64{nil})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for lane := range b.Width {
			if x := b.Chains[0].X.Column(nil, lane); !inside(x) {
				t.Errorf("%s: a chain starts at %v", name, x)
			}
		}
	}
}
