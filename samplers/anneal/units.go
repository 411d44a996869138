package anneal

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/state"
)

// units are an origin and a length for each coordinate. Dispersed starts, the first steps and the box
// are measured in them, so that the search does not depend on the units of the data.
type units struct{ origin, length *lanes.Mat }

func newUnits(b *samplers.Block) units {
	u := units{b.Mat(b.Dimension), b.Mat(b.Dimension)}
	u.length.Flat().Fill(1)
	return u
}

// standard returns the value x of one lane's coordinate i in these units, and coordinate takes it back.
func (u units) standard(i, lane int, x float64) float64 {
	return (x - u.origin.Row(i)[lane]) / u.length.Row(i)[lane]
}

func (u units) coordinate(i, lane int, z float64) float64 {
	return math.FMA(z, u.length.Row(i)[lane], u.origin.Row(i)[lane])
}

// Code implements [state.Value].
func (u units) Code(c *state.Coder) { c.Values(u.origin, u.length) }

// takeUnits sets the units of the coordinates that lack a bound from the data,
// and moves the dispersed starts into them.
func (e *proposals) takeUnits(b *samplers.Block) {
	all, err := e.exact.Density().(forward.Estimator).Estimate(e.Observations, e.Block)
	if b.Fail(err); err != nil {
		return
	}
	moved := e.chain.X.Clone()
	b.InLockstep(e.exact.With(all), func(lane int, logLikelihood func([]float64) float64) {
		origin, lengths := e.plainFit(logLikelihood, e.chain.X.Column(nil, lane))
		for _, i := range e.box.unbounded {
			if e.units.origin.Row(i)[lane] = origin[i]; !e.sides[i].Logarithmic && lengths[i] < longestLength {
				e.units.length.Row(i)[lane] = lengths[i]
			}
			moved.Row(i)[lane] = e.units.coordinate(i, lane, moved.Row(i)[lane])
		}
	})
	if e.chain.Dispersed() {
		b.Evaluate(e.scratch, moved)
		for lane, value := range e.scratch {
			if !notFinite(value) {
				e.chain.X.SetColumn(lane, moved.Column(nil, lane))
			}
		}
	}
	copy(e.start.Flat(), e.chain.X.Flat())
	copy(e.best.Flat(), e.chain.X.Flat())
	e.box.surround(e.chain.X)
}

const (
	// A coordinate's length is the step that changes the mean log likelihood by about this much. For the
	// mean of a normal it is a third of the data's sd, and for that of one of five components about 1.6 sds.
	lengthChange = 0.05
	// A round doubles or halves a length, so mostRounds reach any size.
	mostRounds = 200
	// A coordinate whose length grows to longestLength does not matter to the likelihood, and keeps the length 1.
	longestLength = 1e15
)

// plainFit climbs in the coordinates that lack a bound, from 0 or, if the likelihood is 0 there, from start. It returns
// where it ends, and their lengths. All move at once, each by the sign of its own slope. So a mixture's
// components stay alike, and end on the mean and spread of all the data, with none left idle.
func (e *proposals) plainFit(logLikelihood func([]float64) float64, start []float64) (x, lengths []float64) {
	x, lengths = make([]float64, len(start)), lanes.NewVec(len(start), 1)
	here := logLikelihood(x)
	if notFinite(here) {
		x, here = start, logLikelihood(start)
	}
	gain := func(i int, step float64) float64 {
		y := slices.Clone(x)
		y[i] += step
		return logLikelihood(y) - here
	}
	for round, settled := 0, false; round < mostRounds && !settled; round++ {
		y, changes := slices.Clone(x), make([]float64, len(x))
		for _, i := range e.box.unbounded {
			up, down := gain(i, lengths[i]), gain(i, -lengths[i])
			if changes[i] = max(math.Abs(up), math.Abs(down)); up > 0 && down < 0 {
				y[i] += lengths[i]
			} else if down > 0 && up < 0 {
				y[i] -= lengths[i]
			}
		}
		there := logLikelihood(y)
		settled = !(there > here+lengthChange/10)
		for _, i := range e.box.unbounded {
			longest, before := longestLength, lengths[i]
			if e.sides[i].Logarithmic {
				longest = leapLength
			}
			switch moved := y[i] != x[i]; {
			case changes[i] < lengthChange/4, moved && there > here:
				lengths[i] = min(2*before, longest)
			case !(changes[i] < lengthChange):
				lengths[i] /= 2
			}
			settled = settled && lengths[i] == before
		}
		if there > here {
			x, here = y, there
		}
	}
	return x, lengths
}
