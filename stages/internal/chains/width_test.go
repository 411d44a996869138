package chains

import (
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/samplers"
)

func TestABlockNarrowsToFitInMemory(t *testing.T) {
	target, err := (&forward.Normal{Dimension: 2}).Target()
	if err != nil {
		t.Fatal(err)
	}
	// A state that is kept for reassignment counts as 144 bytes.
	for steps, want := range map[int]int{100: 64, 1_000_000: 6, 5_000_000: 1} {
		sampler := &samplers.RoadRunner{Reassign: true}
		sampler.AdaptAfter = steps
		s := Shard{Settings: Settings{Starts: make([][]float64, 1), Checkpoints: []int{steps}}}
		s.Sampler.Settings = sampler
		if got := s.width(target); got != want {
			t.Errorf("%d kept states give %d lanes, want %d", steps, got, want)
		}
	}
}
