package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// A law gives one entrant's value from the replicate's shared noise and its own.
type law func(shared, own float64) float64

var laws = map[string]law{
	"normal":         func(shared, own float64) float64 { return 3*shared + own },
	"squared errors": func(shared, own float64) float64 { return (shared + own) * (shared + own) },
	"independent":    func(_, own float64) float64 { return own * own },
	"log-normal":     func(shared, own float64) float64 { return math.Exp(shared + own) },
}

func entrants(random *rand.Rand, draw law, count, replicates int) [][]float64 {
	values := make([][]float64, count)
	for range replicates {
		shared := random.NormFloat64()
		for i := range values {
			values[i] = append(values[i], draw(shared, random.NormFloat64()))
		}
	}
	return values
}

// losses is the share of contests of 8 equals that have a loser, when each duel allows for so many entrants.
func losses(draw law, replicates, allowedFor int) float64 {
	const contests = 600
	random, lost := rand.New(rand.NewPCG(1, uint64(replicates))), 0.0
	for range contests {
		values := entrants(random, draw, 8, replicates)
		best := slices.MinFunc(values, func(a, b []float64) int { return int(math.Copysign(1, Average(a).Mean-Average(b).Mean)) })
		if slices.ContainsFunc(values, func(other []float64) bool { return !Contest(other, best, allowedFor).Tied }) {
			lost++
		}
	}
	return lost / contests
}

func TestEqualsTie(t *testing.T) {
	for name, draw := range laws {
		for _, replicates := range []int{5, 20, 100} {
			if got := losses(draw, replicates, 8); got > FalseWins {
				t.Errorf("%s, %d replicates: %.3f of the contests have a loser", name, replicates, got)
			} else {
				t.Logf("%s, %d replicates: %.3f", name, replicates, got)
			}
		}
		if got := losses(draw, 20, 2); got < 2*FalseWins {
			t.Errorf("%s: with no allowance for the number compared, only %.3f have a loser", name, got)
		}
	}
}

func TestAHundredfoldErrorLosesWithFewReplicates(t *testing.T) {
	random, ties := rand.New(rand.NewPCG(2, 0)), 0
	for range 100 {
		values := entrants(random, laws["independent"], 2, 20)
		for i := range values[0] {
			values[0][i] *= 100
		}
		if Contest(values[0], values[1], 10).Tied {
			ties++
		}
	}
	if ties > 5 {
		t.Errorf("%d of 100 tie", ties)
	}
}

func TestTheReplicatesNeededBreakATieOnSharedNoise(t *testing.T) {
	const shift = 0.4
	// The pilot has exactly the shift, and the spread of the difference of two standard normals.
	pilot := Contest([]float64{shift - 1, shift + 1}, []float64{0, 0}, 4)
	random, broken := rand.New(rand.NewPCG(3, 0)), 0.0
	for range 400 {
		values := entrants(random, laws["normal"], 2, int(pilot.Needed))
		for i := range values[0] {
			values[0][i] += shift
		}
		if !Contest(values[0], values[1], 4).Tied {
			broken++
		}
	}
	if !pilot.Tied || math.Abs(broken/400-Power) > 0.04 {
		t.Errorf("%v replicates break %v of 400 ties", pilot.Needed, broken)
	}
}
