package chains

import (
	"cmp"
	"math"

	"github.com/roadrunner/roadrunner/internal/convergence"
)

// divergentLimit is the largest share of divergent steps with which a fit has converged.
const divergentLimit = 0.002

func (p Posterior) diverges() bool { return p.Divergent > divergentLimit }

// leastESS is that of any parameter, or 0 if one never moved.
func (p Posterior) leastESS() float64 {
	least := math.Inf(1)
	for _, m := range p.Marginals[:p.Parameters] {
		least = min(least, m.BulkESS, m.TailESS)
	}
	if math.IsNaN(least) {
		return 0
	}
	return least
}

// effortsOf returns those that decide whether another attempt follows this one.
func (f Fit) effortsOf(a Attempt) Efforts {
	if f.Gradient == nil {
		return f.Efforts
	}
	efforts := f.Efforts
	if a.Gradient {
		efforts = *f.Gradient
	}
	efforts.Last = max(f.Last, f.Gradient.Last)
	return efforts
}

// yield is an attempt's effective draws for its effort, above 0. Those of chains that diverge even with short steps count for nothing.
func (a Attempt) yield(p Posterior) float64 {
	const least, stepsPerTrajectory = 1e-9, 4
	switch yield := max(p.leastESS(), least) / float64(a.Stride()); {
	case !a.Gradient:
		return stepsPerTrajectory * yield
	case a.Effort > 0 && p.diverges():
		return least
	default:
		return yield
	}
}

// after returns the attempt that follows a, which gave this posterior. The method without gradients jumps between modes,
// straightens any funnel and does not mind walls. It is tried once gradients look hopeless, and from then on the better one goes on.
func (f Fit) after(a Attempt, p Posterior) Attempt {
	next := f.Attempt(a.Effort+1, a.Gradient)
	if next.otherYield = a.otherYield; f.Gradient == nil {
		return next
	}
	ownLast, otherLast := f.Last, f.Gradient.Last
	if a.Gradient {
		ownLast, otherLast = otherLast, ownLast
	}
	// Four times the effort would not bring a lower yield to converge.
	const hopeless = convergence.LeastESS / 4
	toBeat := cmp.Or(a.otherYield, hopeless/float64(a.Stride()))
	if a.Effort < otherLast && !p.converged() && (a.Effort >= ownLast || a.yield(p) < toBeat) {
		next.Gradient, next.otherYield = !a.Gradient, a.yield(p)
	}
	return next
}
