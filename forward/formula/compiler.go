package formula

import (
	"fmt"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// A compiler turns a script into nodes of a graph. It stops at the first mistake
// by a panic, which [attempt] turns back into an error.
type compiler struct {
	*script
	g *graph.Graph
	// unknown gives the node of a parameter or of a simulated column.
	unknown func(name string) *graph.Node
	window  window
	frame

	// known holds the names that have been resolved, and nil for those under way.
	known   map[string]*value
	columns map[*datafile.Column]*graph.Node
	// conditionals holds those of the script's effects.
	conditionals map[string]conditional
	// readsData is set by whatever uses a column, and mixes by a mixture or a function that can spell one.
	readsData, mixes bool
	// hidden and pairs record a hidden Markov model, and the size of a kernel regression.
	hidden bool
	pairs  int
	// jumps is set by whatever jumps as a parameter moves.
	jumps bool
	// told holds notes for the user.
	told []string
	// values, if set, takes those of the user's expressions. A compiler of new rows finds them in that of the fitted ones.
	values map[ast.Node]value
	fitted *compiler
	// entriesMade adds up the lengths of the values so far.
	entriesMade int
	axes        axes
	failures    []fault
	// states holds those of the ODE once it is solved, and scoped the lets that have been compiled in a scope.
	states map[string]value
	scoped map[string]bool
}

// A frame is the expression being compiled.
type frame struct {
	// A definition of ours has arguments, and its mistakes are blamed on its caller.
	arguments map[string]value
	caller    ast.Node
	// guarded is true in the branches of a ? b : c, which need not be finite in every row.
	guarded bool
	scope   *scope
}

func (s *script) newCompiler(unknown func(name string) *graph.Node) *compiler {
	return &compiler{script: s, g: graph.New(), unknown: unknown, known: map[string]*value{}, conditionals: map[string]conditional{}, columns: map[*datafile.Column]*graph.Node{}, axes: newAxes(), scoped: map[string]bool{}}
}

type mistake struct{ error }

// attempt returns the mistake at which compile stops, if any.
func attempt(compile func()) (err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case mistake:
			err = stop.error
		default:
			panic(stop)
		}
	}()
	compile()
	return nil
}

// mistakef returns the panic that blames a node of an expression.
func (c *compiler) mistakef(at ast.Node, message string, args ...any) mistake {
	if c.caller != nil {
		at = c.caller
	}
	return mistake{c.sources[at].blame(at.Location().From, fmt.Sprintf(message, args...))}
}

// enter starts on another expression, and returns the way back.
func (c *compiler) enter(f frame) (leave func()) {
	outer := c.frame
	c.frame = f
	return func() { c.frame = outer }
}

// expand compiles an expression of ours, with its names bound to the given values.
func (c *compiler) expand(at, body ast.Node, arguments map[string]value) *graph.Node {
	if c.caller != nil {
		at = c.caller
	}
	defer c.enter(frame{arguments: arguments, caller: at, guarded: true})()
	return c.numbers(c.compile(body))
}

var lazily = expression.Lazily

// All the vectors of a formula may have mostEntries, and as many as mostColumns of its data. Those
// of data alone are computed as they are read, so this bounds the time and memory of reading.
const mostEntries, mostColumns = 100_000_000, 200

func (c *compiler) compile(node ast.Node) value {
	if c.scope != nil {
		return c.compileScoped(node)
	}
	v, taken := c.asFitted(node)
	if !taken {
		v = c.compileBare(node)
	}
	if v.at = node; v.node != nil && c.caller == nil {
		if c.entriesMade += v.node.Length; c.entriesMade > mostEntries+mostColumns*c.rows {
			panic(c.mistakef(node, "by here, the formula's operations have passed the limit of %d entries, and %d more for each row of data; use fewer or shorter vectors", mostEntries, mostColumns))
		}
	}
	if c.values != nil && c.caller == nil {
		c.values[node] = v
	}
	c.follow(node, v)
	return v
}

func (c *compiler) compileBare(node ast.Node) value {
	switch n := node.(type) {
	case *ast.IntegerNode:
		return value{node: c.g.Number(float64(n.Value))}
	case *ast.FloatNode:
		return value{node: c.g.Number(n.Value)}
	case *ast.BoolNode:
		return value{node: c.g.Number(float64(expression.Truth(n.Value)))}
	case *ast.StringNode:
		return value{text: &n.Value}
	case *ast.IdentifierNode:
		return c.name(n, n.Value)
	case *ast.ArrayNode:
		if len(n.Nodes) == 0 {
			panic(c.mistakef(n, "the list is empty; put at least one number in it"))
		}
		return value{items: c.compileAll(n.Nodes)}
	case *ast.MemberNode:
		return c.index(n)
	case *ast.SliceNode:
		return c.slice(n)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		return c.conditional(n)
	}
	if name, arguments, ok := expression.Call(node); ok {
		return c.call(node, name, arguments)
	}
	panic(c.mistakef(node, "this syntax is not supported; use numbers, names, lists, indices, arithmetic, comparisons, functions and a ? b : c"))
}

func (c *compiler) compileAll(nodes []ast.Node) []value {
	values := make([]value, len(nodes))
	for i, node := range nodes {
		values[i] = c.compile(node)
	}
	return values
}
