package samplers

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// tailDoublings takes a tail a billion times as far out as any chain stands.
const tailDoublings = 30

// CheckTail returns an error if the marginal density of the unbounded parameter in this row falls no faster than 1/|x|,
// as along the ridge a·b = 1. No chain gets far along a ridge that curves and narrows, so its mass is followed by
// Laplace's method, in at most so many evaluations for each doubling. The block must hold one replicate of a fit.
func (b *Block) CheckTail(row, evaluations int) error {
	i := slices.IndexFunc(b.Target.Space().Sides(), func(side forward.Side) bool { return side.Row == row && !side.Logarithmic })
	if i < 0 || b.Dimension == 1 || b.traits.Outside || b.traits.Noisy {
		return nil
	}
	states, endless := b.Chains[0].X, false
	sizes := slices.Clone(states.Row(i))
	lanes.Mul(sizes, sizes, sizes)
	farthest := slices.Index(sizes, slices.Max(sizes))
	b.InLockstep(b.Target, func(lane int, logDensity func([]float64) float64) {
		if lane == farthest {
			endless = b.tailIsEndless(logDensity, states.Column(nil, lane), i, evaluations)
		}
	})
	if endless && b.err == nil {
		return b.improper(0, farthest, "is on a ridge along which the mass never ends, at")
	}
	return b.err
}

// tailIsEndless doubles coordinate i of u again and again, and reports whether each doubling has the mass of the first.
func (b *Block) tailIsEndless(logDensity func([]float64) float64, u []float64, i, evaluations int) bool {
	given, others, floor := u[i], slices.Delete(slices.Clone(u), i, i+1), math.Inf(-1)
	for doubling := range tailDoublings {
		search := modes.Search{
			LogDensity: func(x []float64) float64 { return logDensity(slices.Insert(append(u[:0], x...), i, given)) },
			Budget:     evaluations, Climbs: 1, Random: b.replicates.OfChains().Lane(0).Streams("tail", 0),
		}
		start := search.PointAt(others)
		if notFinite(start.LogDensity) {
			return false
		}
		conditional := search.From([]modes.Point{start})[0]
		logMass := conditional.LogMass + lanes.LogOf(math.Abs(given))
		if doubling == 0 {
			floor = logMass - leastFall
		}
		if !(logMass > floor) || search.Remaining() == 0 {
			return false
		}
		given, others = 2*given, conditional.X
	}
	return true
}
