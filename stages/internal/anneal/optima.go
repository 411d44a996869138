package anneal

import (
	"cmp"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/samplers/anneal"
)

// An end is the final estimate of one replicate.
type end struct {
	anneal.Result
	replicate int
	variables []float64
	// place holds the parameters, and sorted has those that are alike in order.
	place, sorted []coordinate
	// optimum is nil if the replicate's optimum is beyond the limit.
	optimum *optimum
}

// rank puts a singularity below every true optimum, however high it is.
func (e *end) rank() float64 {
	if e.Singular {
		return math.Inf(-1)
	}
	return e.LogDensity
}

type coordinate struct{ value, width float64 }

// An optimum is the replicates that ended in one place.
type optimum struct {
	// leader stands for them all.
	leader        *end
	number, count int
}

// likeness says when two estimates are at the same optimum.
type likeness struct {
	// Polished estimates are at the very top of their wells.
	Polished bool `json:"polished"`
	// Likelihood is set if optima of one height and weight may differ only in their labels.
	Likelihood bool `json:"likelihood"`
	// Varying is set if each replicate has data of its own. Heights then say nothing,
	// and the estimates of one optimum are a few standard errors apart.
	Varying bool `json:"varying"`
	// Alike lists the sets of rows whose parameters have the same bounds, and so might swap labels.
	Alike [][]int `json:"alike"`
}

// locate fills in the places of an end.
func (l likeness) locate(e *end) {
	for _, rows := range l.Alike {
		first := len(e.place)
		for _, row := range rows {
			e.place = append(e.place, coordinate{e.variables[row], e.Widths[row]})
		}
		e.sorted = append(e.sorted, e.place[first:]...)
		slices.SortFunc(e.sorted[first:], func(a, b coordinate) int { return cmp.Compare(a.value, b.value) })
	}
}

func (l likeness) same(a, b *end) bool {
	return a.Singular == b.Singular && (l.near(a.place, b.place) || l.Likelihood && l.relabelled(a, b))
}

// relabelled reports whether two optima of a likelihood differ only in their labels.
func (l likeness) relabelled(a, b *end) bool {
	const weightsDiffer = 0.2
	if l.Varying {
		// Where components are not interchangeable, swapping them gives a poorer optimum.
		return a.Trapped == b.Trapped && l.near(a.sorted, b.sorted)
	}
	// Without a Hessian a component is idle, and its parameters may be anywhere.
	if math.IsNaN(a.LogWeight) || math.IsNaN(b.LogWeight) {
		return l.level(a, b)
	}
	return l.level(a, b) && math.Abs(a.LogWeight-b.LogWeight) < weightsDiffer && l.swapped(a.place, b.place)
}

// swapped reports whether a value has passed from one parameter to another. That
// tells new labels from another symmetry, such as that of θ and -θ.
func (l likeness) swapped(a, b []coordinate) bool {
	for i, p := range a {
		if !l.agree(p, b[i]) && slices.ContainsFunc(b, func(q coordinate) bool { return l.agree(p, q) }) {
			return true
		}
	}
	return false
}

func (l likeness) near(a, b []coordinate) bool { return slices.EqualFunc(a, b, l.agree) }

func (l likeness) agree(p, q coordinate) bool {
	reach := 1.0
	if l.Varying {
		reach = 7
	}
	// Without a Hessian, estimates agree to two digits or so.
	width := cmp.Or(min(p.width, q.width), p.width, q.width, 0.01*max(1, math.Abs(p.value)))
	return math.Abs(p.value-q.value) <= reach*width
}

// level reports whether two estimates on the same data are equally high.
func (l likeness) level(a, b *end) bool {
	tolerance := 0.05
	if l.Polished {
		tolerance = 1e-4
	}
	return math.Abs(a.LogDensity-b.LogDensity) < tolerance*min(a.Unit, b.Unit)
}

// maxOptima bounds the table, and the time that grouping takes.
const maxOptima = 500

// group gives each end its optimum, and returns these: the highest first or, where
// heights cannot be compared, the most frequent.
func (l likeness) group(ends []*end) (optima []*optimum) {
	ends = slices.Clone(ends)
	if !l.Varying {
		slices.SortStableFunc(ends, func(a, b *end) int {
			return cmp.Or(cmp.Compare(b.rank(), a.rank()), cmp.Compare(b.LogDensity, a.LogDensity))
		})
	}
	for _, e := range ends {
		l.locate(e)
		switch i := slices.IndexFunc(optima, func(o *optimum) bool { return l.same(o.leader, e) }); {
		case i >= 0:
			e.optimum = optima[i]
		case len(optima) < maxOptima:
			e.optimum = &optimum{leader: e}
			optima = append(optima, e.optimum)
		default:
			continue
		}
		e.optimum.count++
	}
	if l.Varying {
		slices.SortStableFunc(optima, func(a, b *optimum) int { return b.count - a.count })
	}
	for i, o := range optima {
		o.number = i + 1
	}
	return optima
}

// limitShares returns the mass that the Gibbs measure leaves on each optimum as β
// grows: the highest share it by their weights. It is NaN where that is not known.
func (l likeness) limitShares(optima []*optimum) []float64 {
	shares, total := make([]float64, len(optima)), 0.0
	for i, o := range optima {
		if top := optima[0].leader; l.Varying {
			total = math.NaN()
		} else if l.level(top, o.leader) {
			shares[i] = lanes.ExpOf(o.leader.LogWeight - top.LogWeight)
			total += shares[i]
		}
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}
