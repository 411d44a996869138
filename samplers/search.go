package samplers

import (
	"iter"
	"math"

	"github.com/roadrunner/roadrunner/internal/modes"
	"github.com/roadrunner/roadrunner/lanes"
)

// Components on one mode start scatter standard deviations from it, so that EM can pull
// them apart. Their variances are widened, since a mode's curvature mostly understates its mass.
const scatter, widening = 0.5, 1.5

// searchModes returns a mixture with components on the modes that each replicate's
// search finds, and moves the chains that were given no start there.
func (b *Block) searchModes(components int) *lanes.Normals {
	// The search may cost as much as the run. Differences of a noisy density tell nothing.
	budget := b.Iterations * len(b.Chains)
	if b.noisy {
		budget = 0
	}
	mixture := lanes.NewNormals(components, b.Dimension, b.Width)
	b.inLockstep(func(lane int, logDensity func([]float64) float64) {
		own := b.replicates
		own.First, own.Count = own.First+lane, 1
		search := modes.Search{LogDensity: logDensity, Budget: budget, Random: own.Streams("search", 0)}
		var starts []modes.Point
		for _, c := range b.Chains {
			starts = append(starts, modes.Point{X: c.X.Column(nil, lane), LogDensity: c.LogDensity[lane]})
		}
		found := search.From(starts)
		found = found[:min(len(found), components)]
		for k := range components {
			mode := found[k%len(found)]
			mixture.Weight(k)[lane] = 1 / float64(components)
			mixture.Mean(k).SetColumn(lane, search.Near(mode, scatter))
			mixture.SetFactor(k, lane, mode.Frame)
			mixture.Divisor(k)[lane] = 1 / widening
		}
		for i, c := range b.Chains {
			if mode := found[i%len(found)]; c.dispersed && budget > 0 {
				c.X.SetColumn(lane, mode.X)
				c.LogDensity[lane] = mode.LogDensity
			}
		}
	})
	b.follow()
	return mixture
}

// inLockstep runs work once for each lane, as a coroutine that waits whenever it asks
// for a log density. The lanes' questions go to the target together, so each lane
// takes its own course and is charged for its own evaluations only.
func (b *Block) inLockstep(work func(lane int, logDensity func([]float64) float64)) {
	questions, answers := b.Mat(b.Dimension), b.Vec()
	nowhere := lanes.NewVec(b.Dimension, math.NaN())
	resume := make([]func() ([]float64, bool), b.Width)
	for lane := range resume {
		next, stop := iter.Pull(func(ask func([]float64) bool) {
			work(lane, func(x []float64) float64 {
				if !ask(x) {
					return math.NaN()
				}
				b.extra[lane]++
				return answers[lane]
			})
		})
		defer stop()
		resume[lane] = next
	}
	for b.err == nil {
		waiting := false
		for lane, next := range resume {
			x, asks := next()
			if waiting = waiting || asks; !asks {
				x = nowhere
			}
			questions.SetColumn(lane, x)
		}
		if !waiting {
			return
		}
		b.err = b.Chart.Evaluate(answers, questions)
	}
}
