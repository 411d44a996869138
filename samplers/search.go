package samplers

import (
	"cmp"
	"math"
	"slices"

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
	// Straightening a funnel, which takes some d² evaluations, may cost as much
	// as the search for modes again for every funnelDimensions.
	funnelDimensions = 8
	// For every evaluationsPerStart of its budget, a fit's search climbs from one particle and from one random point.
	evaluationsPerStart = 5000
)

// search makes the first guess: a mixture with components on the modes that each lane's search
// finds, in the coordinates of its funnel's map if it gets one. It moves the chains that were given
// no start to the modes, even to those left without a component, so that they disagree.
func (w *warmUp) search(b *Block, evaluations int) {
	if w.explore && b.spending != nil && 0 < evaluations && evaluations < FrugalBelow(b.traits, b.Dimension) {
		if evaluations = w.searchFrugally(b, evaluations); b.guess != nil || b.err != nil {
			return
		}
	}
	mixture := lanes.NewNormals(cmp.Or(w.components, defaultComponents(b.Dimension)), b.Dimension, b.Width)
	all, searches := findings{funnels: reparam.NewMaps(b.Dimension, b.Width)}, make([]particleSearch, b.Width)
	if w.explore {
		all.modes, searches = make([][]modes.Mode, b.Width), b.explore(evaluations/2, evaluations/evaluationsPerStart)
	}
	// Differences of a noisy density tell nothing.
	if b.traits.Noisy {
		evaluations = 0
	}
	b.InLockstep(b.Target, func(lane int, logDensity func([]float64) float64) {
		search := &modes.Search{
			LogDensity: logDensity, Budget: evaluations - searches[lane].spent,
			Random: b.replicates.OfChains().Lane(lane).Streams("search", 0), TrustRegion: b.traits.Outside || b.traits.Uneven, Mirror: w.explore && !b.traits.Outside,
		}
		if b.traits.Uneven && searches[lane].starts != nil {
			search.Hopeless = newReference(b.source, 1).rulesOut(searches[lane].starts)
		}
		found := w.climb(search, searches[lane], b.points(lane))
		if w.reparameterise {
			search.Budget = min(search.Budget+evaluations*b.Dimension/funnelDimensions, b.searchLimit()-searches[lane].spent)
			all.funnels.Lanes[lane] = reparam.Find(search, found)
		}
		if all.funnels.Has(lane) {
			found = []modes.Mode{{Point: all.funnels.Lanes[lane].Centre}}
			placeComponents(mixture, lane, search, []modes.Mode{modes.Standard(b.Dimension)})
		} else {
			placeComponents(mixture, lane, search, found)
		}
		if w.explore {
			all.modes[lane] = found[:min(len(found), mostModes)]
		}
		for i, c := range b.Chains {
			if mode := found[(b.chainNumber(i, lane)-1)%len(found)]; c.dispersed && (evaluations > 0 || searches[lane].starts != nil) {
				c.X.SetColumn(lane, mode.X)
				c.LogDensity[lane] = mode.LogDensity
			}
		}
	})
	if b.err == nil {
		b.follow()
		b.guess = newGuess(mixture, 0, all)
	}
}

// climb returns the modes that one lane's search finds, given where its chains stand.
func (w *warmUp) climb(search *modes.Search, explored particleSearch, chains []modes.Point) []modes.Mode {
	switch {
	case explored.cloud.X != nil:
		return []modes.Mode{explored.cloud}
	case !w.explore || search.Budget <= 0:
		return search.From(chains)
	}
	var starts []modes.Point
	for _, x := range w.known {
		if start := search.PointAt(x); !notFinite(start.LogDensity) {
			starts = append(starts, start)
		}
	}
	starts = slices.Concat(starts, explored.starts, chains)
	search.Climbs = len(starts) + max(search.Budget+explored.spent, 8*evaluationsPerStart)/evaluationsPerStart
	return search.From(starts)
}

// points returns where a lane's chains stand.
func (b *Block) points(lane int) (points []modes.Point) {
	for _, c := range b.Chains {
		points = append(points, modes.Point{X: c.X.Column(nil, lane), LogDensity: c.LogDensity[lane]})
	}
	return points
}

// placeComponents puts one lane's components on the modes, in turn.
func placeComponents(mixture *lanes.Normals, lane int, search *modes.Search, found []modes.Mode) {
	share := min(1, fewDimensions/float64(mixture.Dimension))
	for k := range mixture.Count {
		mode := found[k%len(found)]
		mixture.Weight(k)[lane] = 1 / float64(mixture.Count)
		mixture.Mean(k).SetColumn(lane, search.Near(mode, scatter*math.Sqrt(share)))
		mixture.SetFactor(k, lane, mode.Factor)
		mixture.Divisor(k)[lane] = 1 / math.FMA(widening, share, 1)
	}
}
