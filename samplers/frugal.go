package samplers

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
	"github.com/roadrunner/roadrunner/samplers/internal/reparam"
)

// FrugalBelow returns the evaluations of one chain's search below which a fit with a budget
// cannot afford Newton's method. It is 0 for a target that is cheap, or too noisy to climb.
func FrugalBelow(traits forward.Traits, d int) int {
	const perSquare, most = 100, 5000
	if traits.Noisy || traits.Vectorised && !traits.Uneven {
		return 0
	}
	return min(perSquare*d*d, most)
}

// searchFrugally is the search of a fit's one replicate on a small budget: each chain climbs once from its
// start. One that runs out of evaluations on its way, or ends where there is next to no mass, joins the highest.
// If one finds a spike, it makes no guess, and returns the evaluations that each lane has left for the full search.
func (w *warmUp) searchFrugally(b *Block, evaluations int) (left int) {
	searches, found, arrived := make([]*modes.Search, b.Width), make([]modes.Mode, b.Width), make([]bool, b.Width)
	b.inRounds(func(lane int, logDensities func(points ...[]float64) []float64) {
		searches[lane] = &modes.Search{Budget: evaluations, Random: b.replicates.OfChains().Lane(lane).Streams("search", 0)}
		found[lane], arrived[lane] = searches[lane].Frugally(b.points(lane)[0], logDensities)
	})
	if b.err != nil {
		return 0
	}
	if slices.ContainsFunc(found, modes.Mode.OnSpike) {
		for _, search := range searches {
			left += search.Remaining()
		}
		b.spending.Search = left
		return left / b.Width
	}
	mixture := lanes.NewNormals(w.components, b.Dimension, b.Width)
	all := findings{funnels: reparam.NewMaps(b.Dimension, b.Width)}
	// negligible is a log of the ratio of two modes' masses.
	const negligible = 10
	highest := slices.MaxFunc(found, func(a, b modes.Mode) int { return cmp.Compare(a.LogDensity, b.LogDensity) })
	for lane, mode := range found {
		if !arrived[lane] || mode.LogMass < highest.LogMass-negligible {
			mode = highest
		}
		all.modes = append(all.modes, []modes.Mode{mode})
		placeComponents(mixture, lane, searches[lane], all.modes[lane])
		b.Chains[0].X.SetColumn(lane, mode.X)
		b.Chains[0].LogDensity[lane] = mode.LogDensity
	}
	b.follow()
	b.guess = newGuess(mixture, 0, all)
	return 0
}

// roundWidth is the most points that a round asks about at once.
const roundWidth = 16

// inRounds is [Block.InLockstep] for a block of one replicate whose lanes may each ask about several points at once.
func (b *Block) inRounds(work func(lane int, logDensities func(points ...[]float64) []float64)) {
	wide := b.replicates
	wide.First, wide.Count, wide.Chains = b.replicates.Replicate(0)*roundWidth, roundWidth, roundWidth
	target, err := forward.Open(b.source, wide)
	if b.Fail(err); err != nil {
		return
	}
	defer func() { b.Fail(target.Close()) }()
	target = target.Through(target.Space().Unconstrained())

	var asked [][]float64
	var answers []float64
	resume := make([]func() (struct{}, bool), b.Width)
	for lane := range resume {
		next, stop := iter.Pull(func(wait func(struct{}) bool) {
			work(lane, func(points ...[]float64) []float64 {
				first := len(asked)
				if asked = append(asked, points...); !wait(struct{}{}) {
					return lanes.NewVec(len(points), math.NaN())
				}
				b.extra[lane] += float64(len(points))
				return answers[first:][:len(points)]
			})
		})
		defer stop()
		resume[lane] = next
	}
	for b.err == nil {
		asked = nil
		for _, next := range resume {
			next()
		}
		if answers = b.askAll(target, asked); asked == nil {
			return
		}
	}
}

func (b *Block) askAll(target *forward.Transformed, points [][]float64) (logDensities []float64) {
	u, answers := lanes.NewMat(b.Dimension, roundWidth), lanes.NewVec(roundWidth, 0)
	for some := range slices.Chunk(points, roundWidth) {
		u.Flat().Fill(math.NaN())
		for lane, x := range some {
			u.SetColumn(lane, x)
		}
		b.ask(target, answers, u)
		logDensities = append(logDensities, answers[:len(some)]...)
	}
	return logDensities
}
