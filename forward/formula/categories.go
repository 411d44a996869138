package formula

import (
	"fmt"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	registerCategories("categorical", "[p1, p2, ...]", 1, func(_ *compiler, _ ast.Node, args []value) value { return args[0] })
	registerCategories("categorical_logit", "[logit1, logit2, ...]", 1, (*compiler).fromLogits)
	registerCategories("ordered_logistic", "eta, [cut1, cut2, ...]", 2, (*compiler).fromCuts)
}

// registerCategories adds a law of categories, given the way from its arguments to their probabilities.
func registerCategories(name, signature string, arity int, probabilities func(c *compiler, at ast.Node, args []value) value) {
	registerLaw(name, signature, arity, arity, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		args, subject := c.compileAll(arguments), "the probabilities of "+name
		c.limitWeights(args[arity-1], subject)
		return categorical{at, c.weights(probabilities(c, at, args), subject), name == "ordered_logistic", arguments[0]}
	})
}

// fromLogits is the softmax of a list, whose items may differ between rows.
func (c *compiler) fromLogits(at ast.Node, args []value) value {
	g, logits := c.g, c.aligned(at, c.items(args[0])...)
	total, probabilities := c.logAddExp(logits), value{at: args[0].at}
	for _, logit := range logits {
		probabilities.items = append(probabilities.items, value{node: g.Apply(graph.Exp, g.Sub(logit, total)), at: at})
	}
	return probabilities
}

// The mass of a logistic below, between and above cuts. The product keeps the digits that a difference would lose.
var (
	belowCut    = lazily("1 / (1 + exp(eta - high))")
	betweenCuts = lazily("-expm1(low - high) / (1 + exp(eta - high)) / (1 + exp(low - eta))")
	aboveCut    = lazily("1 / (1 + exp(low - eta))")
)

// fromCuts gives the probabilities that eta plus logistic noise falls between each two cuts.
func (c *compiler) fromCuts(at ast.Node, args []value) value {
	nodes := c.aligned(at, append([]value{args[0]}, c.items(args[1])...)...)
	eta, cuts, probabilities := nodes[0], nodes[1:], value{at: args[1].at}
	add := func(mass ast.Node, low, high *graph.Node) {
		node := c.expand(at, mass, bind([]string{"eta", "low", "high"}, []*graph.Node{eta, low, high}))
		probabilities.items = append(probabilities.items, value{node: node, at: at})
	}
	add(belowCut(), nil, cuts[0])
	for k := 1; k < len(cuts); k++ {
		add(betweenCuts(), cuts[k-1], cuts[k])
	}
	add(aboveCut(), cuts[len(cuts)-1], nil)
	return probabilities
}

// categorical is the law of a category's number, from 1.
type categorical struct {
	at ast.Node
	weights
	ordered bool
	// entries has one for each category, unless they are ordered.
	entries ast.Node
}

func (l categorical) logDensity(c *compiler, x value) logDensity {
	g, count := c.g, len(l.nodes)
	if !l.ordered {
		c.labelBy(x, l.entries)
	}
	if c.labelled(x) {
		if l.ordered {
			panic(c.mistakef(x.at, "texts do not show the order of the categories; number them from 1 in the file"))
		}
		x = value{node: c.groups(x), at: x.at}
	}
	nodes := c.aligned(l.at, append([]value{x}, l.values...)...)
	if nodes[0].Level == graph.PerRun {
		panic(c.mistakef(l.at, "a category cannot depend on a parameter; sum a discrete unknown out with mixture or hmm"))
	}
	s := logDensity{density: g.Number(0), rows: graph.Longest(nodes...), invalid: l.faults}
	for k, p := range l.nodes {
		s.density = g.Add(s.density, g.MulNoNaN(g.Apply(graph.Equal, nodes[0], g.Number(float64(k+1))), g.Apply(graph.Log, p)))
	}
	categories := domain{phrase: fmt.Sprint("a whole number from 1 to ", count), low: 1, high: float64(count), whole: true}
	s.outside = []fault{c.within(x, categories, "a value of categorical")}
	return s
}

func (l categorical) draw(r *random, row int) float64 { return float64(l.choose(r, row) + 1) }
