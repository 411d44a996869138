package forward_test

import (
	"math"
	"slices"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func TestFuncSeesOnlyPointsWithinBounds(t *testing.T) {
	var seen []float64
	target, err := forward.Func{
		Parameters: forward.Parameters{{Name: "a"}, {Name: "b", Value: forward.Parameter{Lower: new(0.0)}}},
		LogDensity: func(x []float64) float64 { seen = append(seen, x...); return x[0] - x[1] },
	}.Target()
	if err != nil {
		t.Fatal(err)
	}
	opened, err := forward.Open(target, lanes.Replicates{Count: 3})
	if err != nil {
		t.Fatal(err)
	}
	dst, x := lanes.NewVec(3, 0), lanes.NewMat(2, 3)
	copy(x.Flat(), []float64{1, 2, 3, 5, -1, 4})
	err = opened.Evaluate(dst, x)
	if err != nil || !slices.Equal(dst, lanes.Vec{-4, math.Inf(-1), -1}) || !slices.Equal(seen, []float64{1, 5, 3, 4}) {
		t.Errorf("the densities are %v (%v), and the function saw %v", dst, err, seen)
	}
}
