package anneal

import (
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/samplers/internal/modes"
)

// newCooling returns the steps at which the automatic schedule changes, with room for its temperatures.
func newCooling(b *samplers.Block, a *Settings) cooling {
	arrival, last := max(a.Arrival, DefaultArrival(a.iterations())), a.iterations()
	return cooling{arrival, last - (last-arrival)/4, last, b.Vec(), b.Vec(), b.Vec()}
}

// calibrate finds the scale of the energy, and the automatic schedule that suits it.
//
// A mean log likelihood needs no probing: β is the number of observations that it
// counts for, so d parameters take shape at a few times d. At the last β, a
// state is about a thousandth of a unit below the top of its well.
func (s *annealer) calibrate(b *samplers.Block) {
	c, d := &s.cooling, float64(b.Dimension)
	s.unit.Fill(1)
	if s.Likelihood() {
		n := float64(s.Observations)
		c.warm, c.cool, c.cold = lanes.NewVec(b.Width, 8*d), lanes.NewVec(b.Width, 60*d), lanes.NewVec(b.Width, 500*d*n)
	} else {
		for lane, spread := range s.spread(b) {
			// A log density has a unit of its own, unless all its wells are shallower.
			if s.unit[lane] = spread / 50; !s.Smoothed {
				s.unit[lane] = min(s.unit[lane], 1)
			}
			c.warm[lane], c.cool[lane], c.cold[lane] = 2*d/spread, 10/s.unit[lane], 500*d/s.unit[lane]
		}
	}
	for _, beta := range []lanes.Vec{c.warm, c.cool, c.cold} {
		lanes.Log(beta, beta)
	}
}

// spread returns how far the energy varies between dispersed points, in each lane:
// from the least of them to their median.
func (s *annealer) spread(b *samplers.Block) lanes.Vec {
	const points = 32
	u, x, values := b.Mat(b.Dimension), b.Mat(len(b.Target.Space().Names())), b.Mat(points)
	random := b.Streams("spread", 0)
	for i := range points {
		random.Uniforms(u)
		lanes.Affine(u.Flat(), u.Flat(), 2*modes.Dispersal, -modes.Dispersal)
		b.Target.Space().Unconstrained().Forward(x, b.Vec(), u)
		b.Target.Transform().Inverse(u, x)
		b.Evaluate(values.Row(i), u)
	}
	spread := lanes.NewVec(b.Width, 1)
	for lane := range spread {
		finite := slices.DeleteFunc(values.Column(nil, lane), notFinite)
		if slices.Sort(finite); len(finite) > 0 && finite[len(finite)-1] > finite[(len(finite)-1)/2] {
			spread[lane] = finite[len(finite)-1] - finite[(len(finite)-1)/2]
		}
	}
	return spread
}
