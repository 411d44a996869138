package chains

import (
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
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

// opaque hides all but a target's density, as a plain function or another process would.
type opaque struct{ forward.Target }

// dear is a target of kernels that takes a millisecond.
type dear struct{ *forward.Funnel }

func (dear) Traits() forward.Traits { return forward.Traits{Seconds: 1e-3, Vectorised: true} }

func TestOnlyCheapKernelsGetSpareLanes(t *testing.T) {
	if lanes.Current() == lanes.Portable {
		t.Skip("the portable path has no vectors to fill")
	}
	cheap := &forward.Funnel{Dimension: 2}
	s := Shard{Settings: Settings{Starts: make([][]float64, 1), Checkpoints: []int{100}}}
	s.Sampler.Settings = &samplers.AM{}
	for count, want := range map[int]int{1: 1, 2: 4, 4: 4, 7: 8, 13: 16} {
		if got := s.padded(cheap, count); got != want {
			t.Errorf("%d replicates get %d lanes, want %d", count, got, want)
		}
		for _, target := range []forward.Target{opaque{cheap}, dear{cheap}} {
			if got := s.padded(target, count); got != count {
				t.Errorf("%d replicates of a %T target get %d lanes", count, target, got)
			}
		}
	}
}
