package cells

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestCheckpointsAreLogSpaced(t *testing.T) {
	if got := Checkpoints(0, 100_000, 5); !slices.Equal(got, []int{10, 100, 1000, 10_000, 100_000}) {
		t.Errorf("got %v", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		burnIn, kept := rapid.IntRange(0, 1e6).Draw(t, "burn-in"), rapid.IntRange(1, 2000).Draw(t, "kept")
		count := rapid.IntRange(1, kept).Draw(t, "count")
		got := Checkpoints(burnIn, burnIn+kept, count)
		if !slices.IsSorted(got) || got[0] <= burnIn || got[len(got)-1] != burnIn+kept || len(slices.Compact(got)) != count {
			t.Fatalf("got %v", got)
		}
	})
}
