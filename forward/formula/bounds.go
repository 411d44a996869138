package formula

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// supportOf returns an interval outside which a law has no density, whatever the parameters.
func supportOf(l law) graph.Interval {
	a, ok := l.(applied)
	switch {
	case !ok:
		return graph.Reals
	case a.name == "uniform":
		return graph.Interval{Low: a.nodes[0].Bounds.Low, High: a.nodes[1].Bounds.High}
	}
	return graph.Interval{Low: a.support.low, High: a.support.high}
}

// narrowSpace gives each parameter the bounds that its own lines imply, as p ~ beta(2, 2)
// does. The posterior stays the same, but chains start inside it and meet no wall.
func (t *target) narrowSpace() *forward.Space {
	parameters := slices.Clone(t.Parameters)
	for i := range parameters {
		p, bounds := &parameters[i].Value, t.exact.inputs[parameters[i].Name].Bounds
		for _, term := range t.exact.terms {
			if support := term.support; term.about == parameters[i].Name && !roomy(support, bounds) {
				bounds = graph.Interval{Low: max(bounds.Low, support.Low), High: min(bounds.High, support.High)}
			}
		}
		if !p.Simplex && !p.Correlation {
			p.Lower, p.Upper = ifFinite(bounds.Low), ifFinite(bounds.High)
		}
	}
	space, err := forward.NewSpace(parameters)
	if err != nil {
		// No point is left. The first start will name the line that rules it out.
		return t.space
	}
	return space
}

// roomy reports whether a support holds all the usual starts within bounds. Chains
// do better to start there than anywhere in a vague prior such as uniform(-1000, 1000).
func roomy(support, bounds graph.Interval) bool {
	const reach = 10
	low, high := max(bounds.Low, -reach), min(bounds.High, reach)
	return low < high && support.Low <= low && high <= support.High
}

func ifFinite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}
