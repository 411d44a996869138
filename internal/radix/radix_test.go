package radix

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSortMatchesTheLibrary(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(1, 1+1e-14), rapid.SampledFrom([]float64{0, math.Copysign(0, -1), 1}))
	rapid.Check(t, func(t *rapid.T) {
		var draws []Run
		for i, x := range rapid.SliceOfN(value, 100, 600).Draw(t, "values") {
			draws = append(draws, Run{Value: x, Place: int32(i), Length: 1})
		}
		want := slices.SortedStableFunc(slices.Values(draws), func(a, b Run) int { return cmp.Compare(a.Value, b.Value) })
		new(Sorter).Sort(draws, make([]Run, len(draws)))
		if !slices.EqualFunc(draws, want, func(a, b Run) bool { return a.Value == b.Value }) {
			t.Fatalf("got %v", draws)
		}
	})
}
