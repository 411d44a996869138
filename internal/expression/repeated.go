package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// Number evaluates an expression over values that a run has measured. They, and
// the result, need not be finite. Its error is an [*Error].
func (e *Expression) Number(scope Scope) (float64, error) {
	return evaluator{Scope: scope, inFunction: true}.number(e.Root)
}

// Check finds the mistakes that [Expression.Number] would, also in the branches that these values do not take.
func (e *Expression) Check(scope Scope) error {
	_, err := e.Number(scope)
	check := func(branch ast.Node) {
		if err == nil {
			_, err = evaluator{Scope: scope, inFunction: true}.evaluate(branch)
		}
	}
	e.walk(func(node ast.Node) {
		switch n := node.(type) {
		case *ast.ConditionalNode:
			check(n.Exp1)
			check(n.Exp2)
		case *ast.BinaryNode:
			check(n.Right)
		}
	})
	return err
}

// Names lists the names that the expression uses, but not those of functions.
func (e *Expression) Names() (names []string) {
	var used []*ast.IdentifierNode
	e.walk(func(node ast.Node) {
		switch n := node.(type) {
		case *ast.IdentifierNode:
			used = append(used, n)
		case *ast.CallNode:
			used = slices.DeleteFunc(used, func(name *ast.IdentifierNode) bool { return name == n.Callee })
		}
	})
	for _, n := range used {
		names = append(names, n.Value)
	}
	return names
}

// walk visits each node after its children.
func (e *Expression) walk(visit visitor) { ast.Walk(&e.Root, visit) }

type visitor func(ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }
