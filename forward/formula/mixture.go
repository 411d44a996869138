package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	registerLaw("mixture", "[w, 1 - w], first(...), second(...)", 2, math.MaxInt, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		c.mixes = true
		given := c.compile(arguments[0])
		if len(arguments) <= 3 && given.items == nil && c.length(given) == 1 {
			// As in Stan's log_mix, one weight for two components is that of the first.
			rest := value{node: c.g.Sub(c.g.Number(1), c.numbers(given)), at: given.at}
			given = value{items: []value{given, rest}, at: given.at}
		}
		w := c.weights(given, "the weights of mixture")
		return mixture{w, c.components(at, arguments[1:], len(w.nodes), "weights")}
	})
}

// components are the laws between which a mixture or a hidden Markov model chooses.
type components struct {
	at   ast.Node
	laws []law
}

// components reads a distribution for each of count components, or one that stands for them all.
func (c *compiler) components(at ast.Node, nodes []ast.Node, count int, counted string) components {
	all := components{at, c.lawsOf(nodes)}
	if shared, ok := all.laws[0].(applied); ok && len(nodes) == 1 && count > 1 {
		all.laws = shared.split(c, count)
	}
	if len(all.laws) != count {
		panic(c.mistakef(at, "there are %d %s but %d distributions; give a distribution for each, as in normal(mu[1], sigma), normal(mu[2], sigma), or one whose arguments are parameters of size %[1]d", count, counted, len(nodes)))
	}
	return all
}

// split returns a law for each entry of the arguments that have so many, or the law itself if none has.
func (a applied) split(c *compiler, count int) []law {
	varies := func(v value) bool {
		_, isParameter := c.Parameters.Lookup(identifier(v.at))
		// With as many rows as components, anything else could be data.
		return c.length(v) == count && (isParameter || count != c.rows)
	}
	if !slices.ContainsFunc(a.values, varies) {
		return []law{a}
	}
	laws := make([]law, count)
	for k := range laws {
		one := a
		one.values = slices.Clone(a.values)
		for i, v := range a.values {
			if varies(v) {
				one.values[i] = value{node: c.g.Select(a.nodes[i], []int{k}), at: v.at}
			}
		}
		one.nodes = c.aligned(a.at, one.values...)
		laws[k] = one
	}
	return laws
}

// logDensities returns the log density of x under each component, and all else of
// their joint log density. A value need lie in the support of only one of them.
func (all components) logDensities(c *compiler, x value) (densities []*graph.Node, both logDensity) {
	nowhere := fault{c.g.Number(1), x, "a value must be possible under one of the distributions"}
	both.rows = c.length(x)
	for i, l := range all.laws {
		s := l.logDensity(c, x)
		if s.joint && i == 0 {
			both.rows, both.joint = s.rows, true
		}
		if s.rows != both.rows {
			panic(c.mistakef(all.at, "%s has %d entries, but distribution %d gives %d densities; it must give one for each", format(x.at), both.rows, i+1, s.rows))
		}
		densities = append(densities, c.exclude(s.density, s.outside))
		both.invalid = append(both.invalid, s.invalid...)
		known := slices.DeleteFunc(s.outside, func(f fault) bool { return f.where.Level != graph.Constant })
		nowhere.where = and(c.g, nowhere.where, c.anyOf(known))
	}
	both.outside = []fault{nowhere}
	return densities, both
}

// mixture is the law under which each row chooses a component for itself.
type mixture struct {
	weights
	components
}

func (m mixture) logDensity(c *compiler, x value) logDensity {
	g := c.g
	densities, s := m.logDensities(c, x)
	if rows := graph.Longest(m.nodes...); rows > 1 && rows != s.rows {
		panic(c.mistakef(m.at, "%s has %d entries, but the weights have %d", format(x.at), s.rows, rows))
	}
	for k, density := range densities {
		if term := g.Add(g.Apply(graph.Log, m.nodes[k]), density); k == 0 {
			s.density = term
		} else {
			s.density = g.Apply(graph.LogAddExp, s.density, term)
		}
	}
	s.invalid = append(s.invalid, m.faults...)
	return s
}

func (m mixture) draw(r *random, row int) float64 { return m.laws[m.choose(r, row)].draw(r, row) }
