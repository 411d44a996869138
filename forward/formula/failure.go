package formula

import (
	"math"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// A failure is a fault of a computation, such as a matrix with no Cholesky factor or an ODE that cannot be
// solved. The density may not be 0 there, so it is made NaN, which chains reject and count.

// fail refuses a failure that the data have, and notes one that only a run can decide.
func (c *compiler) fail(f fault) {
	if !c.guarded {
		c.failures = append(c.failures, c.open([]fault{f})...)
	}
}

// undefined is 1 where x is NaN.
func (c *compiler) undefined(x *graph.Node) *graph.Node {
	return not(c.g, c.g.Apply(graph.Equal, x, x))
}

// unlessFailed makes a log density NaN where one of the failures so far holds, even if the density hides it behind a condition.
func (c *compiler) unlessFailed(density *graph.Node) *graph.Node {
	return c.g.Add(density, c.g.Either(c.anyOf(c.failures), c.g.Number(math.NaN()), c.g.Number(0)))
}
