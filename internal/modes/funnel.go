package modes

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// A mode that is still far from the mass can hide a hub, so a try that fails is followed by a climb and another.
	mostTries = 3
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

// Straighten returns the warp that takes the funnel around the first mode to a standard
// normal. It returns nil if the density is about normal already, if the budget is too
// small to measure the funnel, or if the modes are better left as they are.
func (s *Search) Straighten(found []Mode) *Warp {
	d := len(found[0].X)
	for mode, try := found[0], 0; try < mostTries && s.spent+2*d*d < s.Budget; try++ {
		hubs, skewed := s.hubs(mode)
		if !skewed {
			break
		}
		if w := s.newFunnel(hubs, d).measure(mode.X); w != nil {
			if s.suits(w, found) && s.spent < s.Budget {
				return w
			}
			break
		}
		mode = s.climb(mode.Point, mode.Frame.clone())
	}
	return nil
}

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
		before, atTop := centre, false
		if centre, atTop = f.ascendAll(centre); !atTop {
			return centre, false
		}
		reached = reached && !slices.ContainsFunc(f.hubs, func(h hub) bool { return math.Abs(centre.X[h.index]-before.X[h.index]) > 1.5*h.step })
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
			aside := f.next(centre, centre, h, side)
			rise := f.next(aside, aside, other, 1).logMass - f.next(aside, aside, other, -1).logMass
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

// suits reports whether the standard normal in a warp's coordinates is a better fit than the
// first mode's own normal, and whether the climbs from the other modes end on its hill there.
func (s *Search) suits(w *Warp, found []Mode) bool {
	d := len(found[0].X)
	x := make([]float64, d)
	warped := Search{Budget: s.Budget - s.spent, Random: s.Random, probes: s.probes, trial: make([]float64, d), LogDensity: func(u []float64) float64 {
		logJacobian := w.Apply(x, u)
		return s.at(x) + logJacobian
	}}
	centre := Standard(d)
	centre.LogDensity = warped.at(centre.X)
	return warped.fit(centre) > s.fit(found[0]) && !slices.ContainsFunc(found[1:], func(m Mode) bool {
		u := make([]float64, d)
		w.Undo(u, m.X)
		return !warped.sameHill(centre, warped.climb(Point{u, warped.at(u)}, unitFrame(d)))
	})
}

// fit estimates the mean of ln π - ln N over a mode's normal N: the log of the mass, less
// the divergence of N from π. It leaves out the worst draws, which may have hit a wall.
func (s *Search) fit(m Mode) float64 {
	const draws, worst = 200, 10
	ratios := make([]float64, draws)
	for i := range ratios {
		z := s.normals(len(m.X))
		ratios[i] = math.FMA(0.5, lanes.Dot(z, z), s.along(m.X, 1, m.Frame.times(z)))
	}
	slices.Sort(ratios)
	mean := 0.0
	for _, ratio := range ratios[worst:] {
		mean += ratio / (draws - worst)
	}
	return mean + m.Frame.logVolume()
}
