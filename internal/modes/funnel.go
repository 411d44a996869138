package modes

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// mostRounds bounds the Hessians that a funnel takes, of d² evaluations each. Most take two.
	mostRounds = 8
	// They are taken aside steps from the centre, so that the hubs cause most of their difference.
	aside = 4
	// mostMoves bounds a hub's moves in a round. A step that shrinks to the share leastStep is following noise.
	mostMoves, leastStep = 16, 0.01
	// mostBends bounds the corrections of a hub's way in a round.
	mostBends = 3
	// A hub's knots reach until the mass has fallen by depth, and at most mostKnots steps each way.
	depth, mostKnots = 7, 12
)

// measure sets out from x, and returns the funnel's warp, or nil if the mass has no clear top.
func (f *funnel) measure(x []float64) *Warp {
	centre, reached := f.middle(x)
	if !reached || centre.pinched() {
		return nil
	}
	w := f.newWarp(centre)
	for _, h := range f.hubs {
		down, up := f.profile(centre, h, -1), f.profile(centre, h, 1)
		if !falls(centre, down) || !falls(centre, up) {
			return nil
		}
		w.addHub(h, centre, down, up)
	}
	return w
}

// middle sets out from x for the section with the most mass, and reports whether it got there.
func (f *funnel) middle(x []float64) (centre section, reached bool) {
	ones := lanes.NewVec(len(f.free), 1)
	centre = f.settle(x, section{spreads: lanes.NewVec(len(x), 1), lengths: ones})
	for round := 0; round < mostRounds && !reached; round++ {
		f.turnAxes(f.offCentre(centre, float64(1-round%2*2)*aside))
		centre, reached = f.settle(centre.X, section{spreads: centre.spreads, lengths: ones}), round > 0
		top, atTop := f.ascendAll(centre)
		if !atTop {
			return top, false
		}
		moved := func(h hub) bool { return math.Abs(top.X[h.index]-centre.X[h.index]) > 1.5*h.step }
		centre, reached = top, reached && !slices.ContainsFunc(f.hubs, moved)
	}
	return centre, reached
}

// offCentre returns a section at which the first hub has gone some steps. The others go
// other distances, so that no two groups of effects change alike and are mistaken for one.
func (f *funnel) offCentre(centre section, steps float64) section {
	x := slices.Clone(centre.X)
	for _, h := range f.hubs {
		addTo(x, steps*h.step, h.way)
		steps *= -0.7
	}
	if c := f.settle(x, centre); !math.IsInf(c.logMass, -1) {
		return c
	}
	return centre
}

// next returns the section a step of a hub further on, to one side. The way from the one before says where its top may be.
func (f *funnel) next(before, from section, h hub, side float64) section {
	x := slices.Clone(from.X)
	if gone := from.X[h.index] - before.X[h.index]; gone != 0 {
		addTo(x, side*h.step/gone, difference(from.X, before.X))
	} else {
		addTo(x, side*h.step, h.way)
	}
	return f.settle(x, from)
}

// ascendAll moves each hub in turn, and then again any whose way it has to bend.
func (f *funnel) ascendAll(centre section) (_ section, atTop bool) {
	atTop = true
	for k := 0; atTop && k < len(f.hubs); k++ {
		centre, atTop = f.ascend(centre, &f.hubs[k])
	}
	for k := range slices.Backward(f.hubs) {
		for bends := 0; atTop && bends < mostBends && f.tie(centre, f.hubs[k], f.hubs[k+1:]); bends++ {
			centre, atTop = f.ascend(centre, &f.hubs[k])
		}
	}
	return centre, atTop
}

// tie bends a hub's way so that the later hubs stay at their tops along it, and reports whether it had to.
func (f *funnel) tie(centre section, h hub, later []hub) (bent bool) {
	for _, other := range later {
		correlation := 0.0
		for _, side := range []float64{-1, 1} {
			off := f.next(centre, centre, h, side)
			rise := f.next(off, off, other, 1).logMass - f.next(off, off, other, -1).logMass
			correlation = math.FMA(side/4, rise, correlation)
		}
		if math.Abs(correlation) > tied && math.Abs(correlation) < 2 {
			addTo(h.way, correlation*other.step/h.step, other.way)
			bent = true
		}
	}
	return bent
}

// ascend moves a hub to the section with the most mass, and fits its step to the curvature
// of the mass there. It reports whether it got that far.
func (f *funnel) ascend(centre section, h *hub) (section, bool) {
	for moves, shortest := 0, leastStep*h.step; moves < mostMoves && h.step > shortest; moves++ {
		up := f.next(centre, centre, *h, 1)
		down := f.next(up, centre, *h, -1)
		best := slices.MaxFunc([]section{centre, up, down}, func(a, b section) int { return cmp.Compare(a.logMass, b.logMass) })
		switch bend := (centre.logMass - up.logMass) + (centre.logMass - down.logMass); {
		case best.logMass > centre.logMass+0.5:
			centre, h.step = best, 1.5*h.step
		case bend > 0.5 && bend < 2:
			h.step /= math.Sqrt(bend)
			return best, true
		default:
			h.step /= math.Sqrt(min(max(bend, 0.25), 16))
		}
	}
	return centre, false
}

// profile returns the sections at each step of a hub from the centre, to one side.
func (f *funnel) profile(centre section, h hub, side float64) (sections []section) {
	for before, last := centre, centre; len(sections) < mostKnots && last.logMass > centre.logMass-depth; {
		if before, last = last, f.next(before, last, h, side); !math.IsInf(last.logMass, -1) {
			sections = append(sections, last)
		}
	}
	return sections
}

// falls reports whether a profile ends well below the centre. If not, its steps followed noise, or the target is improper.
func falls(centre section, profile []section) bool {
	return len(profile) > 0 && profile[len(profile)-1].logMass < centre.logMass-1
}
