package formula

import (
	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
)

func init() {
	registerLaw("dirichlet", "[alpha1, alpha2, ...]", 1, 1, func(c *compiler, at ast.Node, arguments []ast.Node) law {
		return &dirichlet{at: at, alpha: c.compile(arguments[0])}
	})
}

// dirichlet is the law of a whole vector, which sums to 1.
type dirichlet struct {
	at    ast.Node
	alpha value
	// shapes has an entry for each of the vector's, and rest is what the rows not yet drawn sum to.
	shapes *graph.Node
	rest   float64
}

var dirichletDensity = lazily("lgamma(sum(alpha)) - sum(lgamma(alpha)) + sum(multiply_no_nan(alpha - 1, log(x)))")

func (l *dirichlet) logDensity(c *compiler, x value) logDensity {
	nodes := c.aligned(l.at, x, l.alpha)
	if p, isParameter := c.Parameters.Lookup(identifier(x.at)); nodes[0].Scalar() || isParameter && !p.Simplex {
		panic(c.mistakef(l.at, "dirichlet is the law of a vector that sums to 1; declare the parameter as {size: 3, simplex: true}"))
	}
	l.shapes = c.g.Repeat(nodes[1], nodes[0].Length)
	// The vector is a single row, so each fault is counted over its entries.
	anywhere := func(f fault) fault {
		f.where, f.culprit = c.g.Sum(f.where, f.where.Length), asWritten(f.culprit)
		return f
	}
	return logDensity{
		density: c.expand(l.at, dirichletDensity(), bind([]string{"x", "alpha"}, []*graph.Node{nodes[0], l.shapes})), rows: 1,
		invalid: []fault{anywhere(c.within(l.alpha, positive, "the alpha of dirichlet"))},
		outside: []fault{
			anywhere(c.within(x, positive, "the entries of a value of dirichlet")),
			c.summingToOne(c.g.Sum(nodes[0], nodes[0].Length), x, "the entries of a value of dirichlet"),
		},
	}
}

// draw breaks a piece off what is left of 1.
func (l *dirichlet) draw(r *random, row int) float64 {
	if row == 0 {
		l.rest = 1
	}
	piece, later := l.rest, 0.0
	for _, shape := range l.shapes.Values[row+1:] {
		later += shape
	}
	if later > 0 {
		piece = float64(piece * r.beta(l.shapes.Values[row], later))
	}
	l.rest -= piece
	return piece
}
