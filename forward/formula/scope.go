package formula

import (
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// A scope gives some names another meaning inside an expression that is run many times, as the states
// have in an ODE's rate. What uses none of them is compiled as ever, and then handed in by admit.
type scope struct {
	bound map[string]*graph.Node
	// admit returns what a value from outside is in the scope.
	admit func(v value) value

	// known holds the lets that use a bound name, and nil for those under way. Uses tells which do.
	known map[string]*value
	uses  map[string]bool
}

func newScope(bound map[string]*graph.Node, admit func(v value) value) *scope {
	return &scope{bound, admit, map[string]*value{}, map[string]bool{}}
}

// inScope compiles an expression of the user's in a scope.
func (c *compiler) inScope(s *scope, node ast.Node) value {
	defer c.enter(frame{scope: s, guarded: c.guarded})()
	return c.compile(node)
}

// compileScoped is compile in the present scope.
func (c *compiler) compileScoped(node ast.Node) (v value) {
	s, name := c.scope, identifier(node)
	switch {
	case !c.usesBound(s, node):
		v = c.admitted(s, c.outsideScope(node))
	case s.bound[name] != nil:
		v = value{node: s.bound[name]}
	case name != "":
		v = c.scopedLet(s, node, name)
	default:
		c.checkInstant(s, node)
		v = c.compileBare(node)
	}
	v.at = node
	return v
}

func (c *compiler) outsideScope(node ast.Node) value {
	defer c.enter(frame{guarded: c.guarded})()
	before := c.readsData
	c.readsData = false
	v := c.compile(node)
	v.fromData, c.readsData = c.readsData, c.readsData || before
	return v
}

// admitted hands in a list item by item.
func (c *compiler) admitted(s *scope, v value) value {
	if v.text != nil || v.columns > 0 {
		return v
	}
	if v.items == nil {
		return s.admit(v)
	}
	v.items = slices.Clone(v.items)
	for i, item := range v.items {
		item.fromData = v.fromData
		v.items[i] = c.admitted(s, item)
	}
	return v
}

func (c *compiler) scopedLet(s *scope, at ast.Node, name string) value {
	if v, started := s.known[name]; !started {
		s.known[name], c.scoped[name] = nil, true
		defer c.enter(frame{scope: s})()
		s.known[name] = new(c.compile(c.named[name]))
	} else if v == nil {
		panic(c.mistakef(at, "%s is defined in terms of itself", name))
	}
	return *s.known[name]
}

// ofWholeColumns lists the functions that would make nothing of a single time. Of t, they take the column of that name.
var ofWholeColumns = []string{"length", "sum", "mean", "variance", "sd", "min", "max"}

// usesBound reports whether an expression uses a bound name, itself or through a let.
func (c *compiler) usesBound(s *scope, root ast.Node) bool {
	count := 0
	ast.Find(root, func(node ast.Node) bool {
		if name, arguments, ok := expression.Call(node); ok && len(arguments) == 1 && identifier(arguments[0]) == timeName && s.bound[timeName] != nil && slices.Contains(ofWholeColumns, name) {
			count--
		}
		name := identifier(node)
		if _, asked := s.uses[name]; !asked && c.named[name] != nil {
			s.uses[name] = false
			s.uses[name] = c.usesBound(s, c.named[name])
		}
		if s.bound[name] != nil || s.uses[name] {
			count++
		}
		return false
	})
	return count > 0
}
