package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

// The block of all the replicates is no whole number of vectors. The others cut it in other ways.
var (
	together = lanes.Replicates{Count: 27}
	apart    = []lanes.Replicates{{First: 0, Count: 1}, {First: 26, Count: 1}, {First: 3, Count: 8}, {First: 13, Count: 3}}
)

// A path is what one replicate did.
type path struct {
	// states holds the bits of its chains' states, iteration by iteration.
	states      [][]uint64
	evaluations int
}

// Width runs replicates together and apart. Their states must have the same bits and, if
// they have a budget, they must take the same evaluations.
func (s Subject) Width(ctx context.Context, budget bool) Result {
	return guarded(func() (Result, error) {
		want, err := s.paths(ctx, together)
		if err != nil {
			return Result{}, err
		}
		r := Result{false, fmt.Sprintf("the same bits in blocks of 1, 3, 8 and %d", together.Count)}
		for _, replicates := range apart {
			paths, err := s.paths(ctx, replicates)
			if err != nil {
				return Result{}, err
			}
			for lane, got := range paths {
				replicate := replicates.First + lane
				where := fmt.Sprintf("in a block of %d than in one of %d", replicates.Count, together.Count)
				for t := range got.states {
					if !slices.Equal(got.states[t], want[replicate].states[t]) {
						return Result{true, fmt.Sprintf("at iteration %d, replicate %d is elsewhere %s; let no lane depend on another, and draw a varying count of numbers from MaskedStreams",
							t+1, replicate, where)}, nil
					}
				}
				if got.evaluations != want[replicate].evaluations {
					r = Result{budget, "the same states, but a replicate is charged for other evaluations " + where + ", which spoils a budget; leave idle lanes out with EvaluateUnless"}
				}
			}
		}
		return r, nil
	})
}

func (s Subject) paths(ctx context.Context, replicates lanes.Replicates) ([]path, error) {
	run, err := s.start(s.lopsided(1), replicates)
	if err != nil {
		return nil, err
	}
	paths := make([]path, replicates.Count)
	return paths, repeat(ctx, adapting, func() error {
		err := run.Advance()
		for lane := range paths {
			var bits []uint64
			for _, chain := range run.Observe() {
				for _, x := range append(chain.Variables.Column(nil, lane), chain.LogDensity[lane], chain.Accepted[lane]) {
					bits = append(bits, math.Float64bits(x))
				}
			}
			paths[lane] = path{append(paths[lane].states, bits), run.Evaluations(lane)}
		}
		return err
	})
}
