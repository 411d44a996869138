package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

// A fault is a way in which a density can be 0 or undefined.
type fault struct {
	// where is not 0 in the rows that have the fault.
	where   *graph.Node
	culprit value
	// reason goes on from "..., but".
	reason string
}

// open refuses a fault that the data have, and returns those that only a run can decide.
func (c *compiler) open(faults []fault) (open []fault) {
	for _, f := range faults {
		if f.where.Level != graph.Constant {
			open = append(open, f)
		} else if row := slices.IndexFunc(f.where.Values, func(x float64) bool { return x != 0 }); row >= 0 {
			if f.culprit.items != nil || c.numbers(f.culprit).Level != graph.Constant {
				panic(c.mistakef(f.culprit.at, "%s", f))
			}
			panic(c.mistakef(f.culprit.at, "%s, but %s", c.describe(f.culprit, row), f.reason))
		}
	}
	return open
}

func (f fault) String() string {
	return fmt.Sprintf("%s does not fit: %s", format(f.culprit.at), f.reason)
}

// anyOf is not 0 in the rows that have one of the faults.
func (c *compiler) anyOf(faults []fault) *graph.Node {
	total := c.g.Number(0)
	for _, f := range faults {
		if !f.where.Never() {
			total = c.g.Add(total, f.where)
		}
	}
	return total
}

// exclude makes a log density -∞ in the rows that have a fault.
func (c *compiler) exclude(density *graph.Node, faults []fault) *graph.Node {
	return c.g.Either(c.anyOf(faults), c.g.Number(math.Inf(-1)), density)
}

// A domain is the numbers that a value or an argument may take.
type domain struct {
	phrase    string
	low, high float64
	// open leaves out the ends, and whole all that is not a whole number.
	open, whole bool
}

var (
	reals       = domain{phrase: "a number", low: math.Inf(-1), high: math.Inf(1)}
	positive    = domain{phrase: "above 0", high: math.Inf(1), open: true}
	nonNegative = domain{phrase: "0 or more", high: math.Inf(1)}
	probability = domain{phrase: "from 0 to 1", high: 1}
	proportion  = domain{phrase: "above 0 and below 1", high: 1, open: true}
	counts      = domain{phrase: "a whole number, 0 or more", high: math.Inf(1), whole: true}
	zeroOrOne   = domain{phrase: "0 or 1", high: 1, whole: true}
)

// within returns the fault of being outside a domain. What depends on parameters
// is held only to the domain's ends, which its bounds often prove at no cost.
func (c *compiler) within(v value, d domain, subject string) fault {
	g, x := c.g, c.numbers(v)
	low, high := g.Number(d.low), g.Number(d.high)
	f := fault{or(g, g.Less(x, low), g.Less(high, x)), v, subject + " must be " + d.phrase}
	if x.Level == graph.PerRun {
		return f
	}
	if !c.guarded {
		c.finite(v)
	}
	if d.open {
		f.where = or(g, g.Apply(graph.AtMost, x, low), g.Apply(graph.AtMost, high, x))
	}
	if d.whole {
		f.where = or(g, f.where, g.Less(g.Apply(graph.Floor, x), x))
	}
	return f
}

// sumSlack is how far from 1 probabilities that a user typed may sum.
const sumSlack = 1e-6

// summingToOne returns the fault of a total that is not 1.
func (c *compiler) summingToOne(total *graph.Node, v value, subject string) fault {
	g := c.g
	return fault{g.Less(g.Number(sumSlack), g.Apply(graph.Abs, g.Sub(total, g.Number(1)))), asWritten(v), subject + " must sum to 1"}
}

// asWritten returns a culprit that a message shows as it is written, with no row.
func asWritten(v value) value { return value{items: []value{}, at: v.at} }
