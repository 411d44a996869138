package reparam

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/internal/linalg"
)

const (
	// mostRounds bounds the Hessians that a funnel takes, of d² evaluations each. Most take two.
	mostRounds = 8
	// They are taken hessianOffset steps from the centre, so that the scale parameters cause most of their difference.
	hessianOffset = 4
	// mostMoves bounds a scale parameter's moves in a round. A step that shrinks to the share leastStep is following noise.
	mostMoves, leastStep = 16, 0.01
	// A profile goes on until the log mass has fallen by depth, and for at most mostKnots steps.
	depth, mostKnots = 7, 12
)

// measure sets out from x, and returns the funnel's map, or nil if the scale parameters' marginal density has no clear mode.
func (f *funnel) measure(x []float64) *Map {
	centre, converged := f.findCentre(x)
	if !converged || centre.degenerate() {
		return nil
	}
	m := f.newMap(centre)
	for _, p := range f.scales {
		down, up := f.profile(centre, p, -1), f.profile(centre, p, 1)
		if !falls(centre, down) || !falls(centre, up) || f.risesAgain(centre, p, down) || f.risesAgain(centre, p, up) {
			return nil
		}
		m.addSpline(p, centre, down, up)
	}
	return m
}

// findCentre sets out from x for the conditional with the most mass. Each round fits
// the shared axes, to the other side than the last did, and then maximises the mass.
func (f *funnel) findCentre(x []float64) (centre conditional, converged bool) {
	ones := lanes.NewVec(len(f.free), 1)
	centre = f.laplace(x, conditional{coordinateWidths: lanes.NewVec(len(x), 1), axisWidths: ones})
	for round := 0; round < mostRounds && !converged; round++ {
		f.conjugateAxes(f.offCentre(centre, float64(1-round%2*2)*hessianOffset))
		centre = f.laplace(centre.X, conditional{coordinateWidths: centre.coordinateWidths, axisWidths: ones})
		best, found := f.maximiseAll(centre)
		if !found {
			return best, false
		}
		moved := func(p scaleParameter) bool { return math.Abs(best.X[p.index]-centre.X[p.index]) > 1.5*p.step }
		centre, converged = best, round > 0 && !slices.ContainsFunc(f.scales, moved)
	}
	return centre, converged
}

// offCentre returns a conditional at which the first scale parameter has gone some steps. The others
// go other distances, so that no two groups of effects change alike and are mistaken for one.
func (f *funnel) offCentre(centre conditional, steps float64) conditional {
	x := slices.Clone(centre.X)
	for _, p := range f.scales {
		linalg.AddScaled(x, steps*p.step, p.direction)
		steps *= -0.7
	}
	if c := f.laplace(x, centre); !math.IsInf(c.logMass, -1) {
		return c
	}
	return centre
}

// next returns the conditional one step of p further on, to the side -1 or 1. It looks
// for the conditional mode by extrapolating from the conditional before, if that is another.
func (f *funnel) next(before, from conditional, p scaleParameter, side float64) conditional {
	if gone := from.X[p.index] - before.X[p.index]; gone != 0 {
		return f.laplace(linalg.Step(from.X, side*p.step/gone, linalg.Difference(from.X, before.X)), from)
	}
	return f.laplace(linalg.Step(from.X, side*p.step, p.direction), from)
}

// maximiseAll maximises the mass over each scale parameter in turn.
func (f *funnel) maximiseAll(centre conditional) (_ conditional, found bool) {
	found = true
	for k := 0; found && k < len(f.scales); k++ {
		centre, found = f.maximise(centre, &f.scales[k])
	}
	return centre, found
}

// maximise moves p to the conditional with the most mass, and fits its step to the curvature
// of the log mass there. It reports whether it got that far.
func (f *funnel) maximise(centre conditional, p *scaleParameter) (conditional, bool) {
	for moves, shortest := 0, leastStep*p.step; moves < mostMoves && p.step > shortest; moves++ {
		up := f.next(centre, centre, *p, 1)
		down := f.next(up, centre, *p, -1)
		best := slices.MaxFunc([]conditional{centre, up, down}, func(a, b conditional) int { return cmp.Compare(a.logMass, b.logMass) })
		switch curvature := (centre.logMass - up.logMass) + (centre.logMass - down.logMass); {
		case best.logMass > centre.logMass+0.5:
			centre, p.step = best, 1.5*p.step
		case curvature > 0.5 && curvature < 2:
			p.step /= math.Sqrt(curvature)
			return best, true
		default:
			p.step /= math.Sqrt(min(max(curvature, 0.25), 16))
		}
	}
	return centre, false
}

// profile returns the conditionals at each step of p from the centre, to one side.
func (f *funnel) profile(centre conditional, p scaleParameter, side float64) (profile []conditional) {
	for before, last := centre, centre; len(profile) < mostKnots && last.logMass > centre.logMass-depth; {
		if before, last = last, f.next(before, last, p, side); !math.IsInf(last.logMass, -1) {
			profile = append(profile, last)
		}
	}
	return profile
}

// falls reports whether a profile ends well below the centre. If not, its steps followed noise, or the target is improper.
func falls(centre conditional, profile []conditional) bool {
	return len(profile) > 0 && profile[len(profile)-1].logMass < centre.logMass-1
}

// risesAgain reports whether there is mass a step beyond a profile's end, which its map would all but cut off. That happens when
// an effect passes for a scale parameter: given that it is 0, the conditional mode slides down the neck, where it has no mass.
func (f *funnel) risesAgain(centre conditional, p scaleParameter, profile []conditional) bool {
	last := profile[len(profile)-1]
	gone := last.X[p.index] - centre.X[p.index]
	beyond := f.laplace(linalg.Step(centre.X, gone+math.Copysign(p.step, gone), p.direction), centre)
	return beyond.logMass > max(last.logMass+1, centre.logMass-depth)
}
