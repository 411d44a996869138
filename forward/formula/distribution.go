package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// A distribution gives each row of a value x a density of its own. Its formulas
// are in the users' language, so they are simplified as the users' are.
type distribution struct {
	// support is the domain of x, and arguments those of the arguments, in order.
	support   domain
	arguments []domain
	// density is the log density, with all its constants.
	density string
	// outside, if set, is a further condition on x under which the density is 0,
	// and inside says the opposite in words.
	outside, inside string
	// logCDF and logCCDF, if set, are the logs of P(X ≤ x) and P(X > x), for an x within the support.
	logCDF, logCCDF string
	draw            func(r *random, arguments []float64) float64
}

// register adds a distribution under a head such as "normal(mu, sigma)", and under other names.
func register(head string, d distribution, aliases ...string) {
	h := expression.ParseHead(head)
	family := applied{distribution: d, names: h.Arguments, parsedDensity: lazily(d.density), parsedOutside: lazily(d.outside)}
	family.parsedCDF, family.parsedCCDF = lazily(d.logCDF), lazily(d.logCCDF)
	for _, name := range append(aliases, h.Name) {
		registerLaw(name, h.Signature, h.Most, h.Most, func(c *compiler, at ast.Node, arguments []ast.Node) law {
			a := family
			a.name, a.at, a.values = name, at, c.compileAll(arguments)
			// Their lengths are compared only in logDensity, since a mixture may first split some of them.
			for _, v := range a.values {
				a.nodes = append(a.nodes, c.numbers(v))
			}
			return a
		})
	}
}

// applied is the law that a distribution is with its arguments.
type applied struct {
	distribution
	name                         string
	names                        []string
	parsedDensity, parsedOutside func() ast.Node
	parsedCDF, parsedCCDF        func() ast.Node

	at     ast.Node
	values []value
	nodes  []*graph.Node
}

func (a applied) logDensity(c *compiler, x value) logDensity {
	nodes := c.aligned(a.at, slices.Concat([]value{x}, a.values)...)
	if a.support.whole && nodes[0].Level == graph.PerRun {
		panic(c.mistakef(a.at, "%s gives whole numbers, so the left of ~ cannot depend on a parameter; sum a discrete unknown out with mixture or hmm", a.name))
	}
	arguments := bind(slices.Concat([]string{"x"}, a.names), nodes)
	s := logDensity{density: c.expand(a.at, a.parsedDensity(), arguments), rows: graph.Longest(nodes...), invalid: a.invalid(c)}
	s.outside = []fault{c.within(x, a.support, "a value of "+a.name)}
	if a.outside != "" {
		s.outside = append(s.outside, fault{c.expand(a.at, a.parsedOutside(), arguments), x, "a value of " + a.name + " must be " + a.inside})
	}
	// A parameter's own bounds keep it inside a support that is fixed, but nothing keeps data inside one that moves.
	if moves := func(n *graph.Node) bool { return n.Level == graph.PerRun }; a.outside != "" && slices.ContainsFunc(nodes[1:], moves) {
		c.noteJump(s.outside[1].where)
	}
	if s.outside[0].where.Level == graph.PerRun && graph.HasData(nodes[0]) {
		c.noteJump(s.outside[0].where)
	}
	return s
}

// invalid returns the faults of the arguments.
func (a applied) invalid(c *compiler) (faults []fault) {
	for i, v := range a.values {
		faults = append(faults, c.within(v, a.arguments[i], "the "+a.names[i]+" of "+a.name))
	}
	return faults
}

func (a applied) draw(r *random, row int) float64 {
	r.arguments = slices.Grow(r.arguments[:0], len(a.nodes))
	arguments := r.arguments[:len(a.nodes)]
	for i, n := range a.nodes {
		// New rows may take an argument out of its domain.
		if arguments[i] = r.at(n, row); !(a.arguments[i].low <= arguments[i] && arguments[i] <= a.arguments[i].high) {
			return math.NaN()
		}
	}
	return a.distribution.draw(r, arguments)
}
