package chains

import "slices"

const (
	// divergentLimit is the largest share of divergent steps with which a fit has converged.
	divergentLimit = 0.002
	// Chains whose R-hat is above apartRhat have not met, and longer ones would not either.
	apartRhat = 1.3
)

func (p Posterior) diverges() bool { return p.Divergent > divergentLimit }

// effortsOf returns those that decide whether another attempt follows this one.
func (f Fit) effortsOf(a Attempt) Efforts {
	if !a.Gradient {
		return f.Efforts
	}
	efforts := *f.Gradient
	efforts.Last = max(efforts.Last, f.Last)
	return efforts
}

// givesUpGradients reports whether the attempt after this one, which had gradients, should do without. That method
// jumps between modes, straightens any funnel and does not mind walls, but it is slow, so shorter steps come first.
func (f Fit) givesUpGradients(effort int, p Posterior) bool {
	apart := slices.ContainsFunc(p.Marginals[:p.Parameters], func(m Marginal) bool { return m.badness() > apartRhat })
	return effort < f.Last && !p.converged() && (effort == f.Gradient.Last || effort > 0 && (apart || p.diverges()))
}
