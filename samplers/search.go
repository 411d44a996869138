package samplers

import (
	"cmp"
	"iter"
	"math"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
	"github.com/roadrunner/roadrunner/samplers/internal/reparam"
)

const (
	// Components on one mode start scatter standard deviations from it, so that EM can pull them
	// apart. Their variances grow by the share widening, since a mode's curvature mostly understates its mass.
	scatter, widening = 0.5, 0.5
	// Both add up over the coordinates, so beyond fewDimensions they shrink to keep their sum.
	fewDimensions = 8
	// The search may cost as much as the run. Straightening a funnel, which takes some d²
	// evaluations, may cost as much again for every funnelDimensions.
	funnelDimensions = 8
)

// scouting is what a sampler asks of the search for modes.
type scouting struct {
	// components is the size of the mixture, or 0 for the default.
	components int
	// warped is set by a sampler that can move in the coordinates of a warp.
	warped bool
}

// searchModes returns a mixture with components on the modes that each replicate's search
// finds, in the coordinates of its warp if it gets one. It moves the chains that were given
// no start to the modes, even to those left without a component, so that they disagree.
func (b *Block) searchModes(plan scouting) *lanes.Normals {
	// Differences of a noisy density tell nothing.
	budget := b.Iterations * len(b.Chains)
	if b.noisy {
		budget = 0
	}
	mixture := lanes.NewNormals(cmp.Or(plan.components, defaultComponents(b.Dimension)), b.Dimension, b.Width)
	b.warps = newWarps(b)
	b.inLockstep(func(lane int, logDensity func([]float64) float64) {
		own := b.replicates
		own.First, own.Count = own.First+lane, 1
		search := &modes.Search{LogDensity: logDensity, Budget: budget, Random: own.Streams("search", 0), TrustRegion: b.outside}
		found := search.From(b.points(lane))
		if plan.warped {
			search.Budget += budget * b.Dimension / funnelDimensions
			b.warps.of[lane] = reparam.Find(search, found)
		}
		if warp := b.warps.of[lane]; warp != nil {
			found = []modes.Mode{{Point: warp.Centre}}
			seat(mixture, lane, search, []modes.Mode{modes.Standard(b.Dimension)})
		} else {
			seat(mixture, lane, search, found)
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

// points returns where a lane's chains stand.
func (b *Block) points(lane int) (points []modes.Point) {
	for _, c := range b.Chains {
		points = append(points, modes.Point{X: c.X.Column(nil, lane), LogDensity: c.LogDensity[lane]})
	}
	return points
}

// seat puts one lane's components on the modes, in turn.
func seat(mixture *lanes.Normals, lane int, search *modes.Search, found []modes.Mode) {
	share := min(1, fewDimensions/float64(mixture.Dimension))
	for k := range mixture.Count {
		mode := found[k%len(found)]
		mixture.Weight(k)[lane] = 1 / float64(mixture.Count)
		mixture.Mean(k).SetColumn(lane, search.Near(mode, scatter*math.Sqrt(share)))
		mixture.SetFactor(k, lane, mode.Factor)
		mixture.Divisor(k)[lane] = 1 / math.FMA(widening, share, 1)
	}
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
