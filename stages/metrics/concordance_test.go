package metrics

import (
	"testing"

	"gonum.org/v1/gonum/stat/combin"
	"pgregory.net/rapid"
)

func TestBestMatchingEqualsTheBestPermutation(t *testing.T) {
	const most = 5
	rapid.Check(t, func(t *rapid.T) {
		o, trueRegions := make(overlap, rapid.IntRange(1, most).Draw(t, "regions")), rapid.IntRange(1, most).Draw(t, "true regions")
		for j := range o {
			for k := range trueRegions {
				o[j][k] = rapid.IntRange(0, 50).Draw(t, "count")
			}
		}
		want := 0
		for _, partner := range combin.Permutations(most, most) {
			agreeing := 0
			for j := range o {
				agreeing += o[j][partner[j]]
			}
			want = max(want, agreeing)
		}
		if got := o.bestMatching(); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}
