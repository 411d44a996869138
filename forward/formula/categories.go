package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	registerCategories("categorical", "[p1, p2, ...]", 1, (*compiler).fromProbabilities)
	registerCategories("categorical_logit", "[logit1, logit2, ...]", 1, (*compiler).fromLogits)
	registerCategories("ordered_logistic", "eta, [cut1, cut2, ...]", 2, (*compiler).fromCuts)
}

// registerCategories adds a law of categories, whose last argument is a list.
func registerCategories(name, signature string, arity int, read func(c *compiler, at ast.Node, args []value) categorical) {
	registerLaw(name, signature, arity, arity, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		args := c.compileAll(arguments)
		c.limitWeights(args[arity-1], "the categories of "+name)
		l := read(c, at, args)
		l.c, l.at, l.entries = c, at, arguments[arity-1]
		return &l
	})
}

// categorical is the law of a category's number, from 1.
type categorical struct {
	c  *compiler
	at ast.Node
	// arguments may differ between rows.
	arguments []value
	faults    []fault
	count     int
	// logProbability works in logs throughout, since a probability may be too small for a double.
	logProbability func(category *graph.Node) *graph.Node
	ordered        bool
	// entries has one for each category, unless they are ordered.
	entries ast.Node
	// drawn is made by the first draw.
	drawn weights
}

// ofCategory returns in each row the option of that row's category. Options that
// are the same in all rows leave a sum over the rows nothing to do in a run.
func (c *compiler) ofCategory(category *graph.Node, options []*graph.Node) *graph.Node {
	g, chosen := c.g, c.g.Number(0)
	for k, option := range options {
		chosen = g.Add(chosen, g.MulNoNaN(g.Apply(graph.Equal, category, g.Number(float64(k+1))), option))
	}
	return chosen
}

// each returns what f makes of each node.
func each(nodes []*graph.Node, f func(*graph.Node) *graph.Node) (results []*graph.Node) {
	for _, n := range nodes {
		results = append(results, f(n))
	}
	return results
}

func (c *compiler) fromProbabilities(_ ast.Node, args []value) categorical {
	w := c.weights(args[0], "the probabilities of categorical")
	logs := each(w.nodes, func(p *graph.Node) *graph.Node { return c.g.Apply(graph.Log, p) })
	return categorical{arguments: w.values, faults: w.faults, count: len(logs), logProbability: func(category *graph.Node) *graph.Node {
		return c.ofCategory(category, logs)
	}}
}

// fromLogits is the softmax of a list, whose items may differ between rows.
func (c *compiler) fromLogits(at ast.Node, args []value) categorical {
	g, items := c.g, c.items(args[0])
	logits := c.aligned(at, items...)
	top, total := g.Top(logits), g.Number(0)
	logits = each(logits, func(logit *graph.Node) *graph.Node { return g.Sub(logit, top) })
	for _, logit := range logits {
		total = g.Add(total, g.Apply(graph.Exp, logit))
	}
	logTotal := g.Apply(graph.Log, total)
	if !c.guarded {
		c.finite(value{node: logTotal, at: at})
	}
	return categorical{arguments: items, count: len(logits), logProbability: func(category *graph.Node) *graph.Node {
		return g.Sub(c.ofCategory(category, logits), logTotal)
	}}
}

// The mass of a logistic between two cuts is the product of its mass below the higher, its
// mass above the lower, and a factor for their gap. A difference would lose the digits.
var (
	logTails = lazily("-log1p_exp(eta - high) - log1p_exp(low - eta)")
	logGap   = lazily("log(-expm1(low - high))")
)

// fromCuts gives the probabilities that eta plus logistic noise falls between each two cuts.
func (c *compiler) fromCuts(at ast.Node, args []value) categorical {
	g, l := c.g, categorical{arguments: append([]value{args[0]}, c.items(args[1])...), ordered: true}
	nodes := c.aligned(at, l.arguments...)
	eta, cuts := nodes[0], slices.Concat([]*graph.Node{g.Number(math.Inf(-1))}, nodes[1:], []*graph.Node{g.Number(math.Inf(1))})
	between := func(body ast.Node, low, high *graph.Node) *graph.Node {
		return c.expand(at, body, bind([]string{"eta", "low", "high"}, []*graph.Node{eta, low, high}))
	}
	l.count, l.faults = len(nodes), []fault{c.within(args[0], reals, "the eta of ordered_logistic")}
	var tails, gaps []*graph.Node
	for k := range l.count {
		low, high := cuts[k], cuts[k+1]
		l.faults = append(l.faults, fault{g.Less(high, low), asWritten(args[1]), "the cuts of ordered_logistic must rise"})
		if gaps = append(gaps, g.Number(0)); 0 < k && k < l.count-1 {
			gaps[k] = between(logGap(), low, high)
		}
		if eta.Scalar() {
			tails = append(tails, between(logTails(), low, high))
		}
	}
	l.logProbability = func(category *graph.Node) *graph.Node {
		if eta.Scalar() {
			return g.Add(c.ofCategory(category, tails), c.ofCategory(category, gaps))
		}
		// Each row needs only the tails at its own two cuts.
		return g.Add(between(logTails(), c.ofCategory(category, cuts[:l.count]), c.ofCategory(category, cuts[1:])), c.ofCategory(category, gaps))
	}
	return l
}

func (l *categorical) logDensity(c *compiler, x value) logDensity {
	if !l.ordered {
		c.labelBy(x, l.entries)
	}
	if c.labelled(x) {
		if l.ordered {
			panic(c.mistakef(x.at, "texts do not show the order of the categories; number them from 1 in the file"))
		}
		x = value{node: c.groups(x), at: x.at}
	}
	nodes := c.aligned(l.at, append([]value{x}, l.arguments...)...)
	if nodes[0].Level == graph.PerRun {
		panic(c.mistakef(l.at, "a category cannot depend on a parameter; sum a discrete unknown out with mixture or hmm"))
	}
	categories := domain{phrase: fmt.Sprint("a whole number from 1 to ", l.count), low: 1, high: float64(l.count), whole: true}
	return logDensity{
		density: l.logProbability(nodes[0]), rows: graph.Longest(nodes...),
		invalid: l.faults, outside: []fault{c.within(x, categories, "a value of categorical")},
	}
}

func (l *categorical) draw(r *random, row int) float64 {
	for k := len(l.drawn.nodes); k < l.count; k++ {
		l.drawn.nodes = append(l.drawn.nodes, l.c.g.Apply(graph.Exp, l.logProbability(l.c.g.Number(float64(k+1)))))
	}
	return float64(l.drawn.choose(r, row) + 1)
}
