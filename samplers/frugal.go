package samplers

import (
	"cmp"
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

// searchFrugally is the search of a fit on a small budget: each chain climbs once from its start. One that runs
// out of evaluations on its way has shown nothing of another mode, and joins the highest of its replicate.
func (w *warmUp) searchFrugally(b *Block, evaluations int) {
	searches, found, arrived := make([]*modes.Search, b.Width), make([]modes.Mode, b.Width), make([]bool, b.Width)
	b.InLockstep(b.Target, func(lane int, logDensity func([]float64) float64) {
		searches[lane] = &modes.Search{
			LogDensity: logDensity, Budget: evaluations, Random: b.replicates.OfChains().Lane(lane).Streams("search", 0), TrustRegion: b.traits.Outside,
		}
		found[lane], arrived[lane] = searches[lane].Frugally(b.points(lane)[0])
	})
	if b.err != nil {
		return
	}
	mixture := lanes.NewNormals(w.components, b.Dimension, b.Width)
	all := findings{funnels: reparam.NewMaps(b.Dimension, b.Width)}
	for lane, mode := range found {
		if first, end := b.LanesOf(lane / b.lanesEach()); !arrived[lane] {
			mode = slices.MaxFunc(found[first:end], func(a, b modes.Mode) int { return cmp.Compare(a.LogDensity, b.LogDensity) })
		}
		all.modes = append(all.modes, []modes.Mode{mode})
		placeComponents(mixture, lane, searches[lane], all.modes[lane])
		b.Chains[0].X.SetColumn(lane, mode.X)
		b.Chains[0].LogDensity[lane] = mode.LogDensity
	}
	b.follow()
	b.guess = newGuess(mixture, 0, all)
}
