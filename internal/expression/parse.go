// Package expression reads and evaluates the arithmetic that users write in
// experiment files. The syntax is that of expr-lang/expr; the meaning is ours:
// every number is a double, true is 1, indices start at 1, and a result has the
// same bits on every processor.
package expression

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// maxLength is the most bytes that one expression may have.
const maxLength = 1 << 16

// An Expression is a parsed expression, ready to be evaluated many times.
type Expression struct {
	// Root is the syntax tree.
	Root ast.Node
}

// An Error blames one place in an expression.
type Error struct {
	// Offset counts the characters before that place.
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf blames a node of the syntax tree.
func Errorf(at ast.Node, format string, args ...any) error {
	return &Error{at.Location().From, fmt.Sprintf(format, args...)}
}

// Parse reads an expression. Its error is an [*Error].
func Parse(source string) (*Expression, error) {
	if len(source) > maxLength {
		return nil, &Error{0, fmt.Sprintf("the expression is longer than the limit of %d bytes; split it", maxLength)}
	}
	// The parser takes these for comments, and would read 7 // 2 as 7.
	for _, comment := range []string{"//", "/*"} {
		if before, _, found := strings.Cut(source, comment); found {
			return nil, &Error{utf8.RuneCountInString(before), comment + " is not an operator; divide with a / b or floor(a / b), and start a comment with #"}
		}
	}
	tree, err := parser.Parse(source)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, &Error{syntax.From, fmt.Sprintf("cannot read %.200q as a number or an expression: %s", source, explain(syntax.Message))}
	} else if err != nil {
		return nil, &Error{0, err.Error()}
	}
	if err := checkBinding(source); err != nil {
		return nil, err
	}
	return &Expression{tree.Node}, nil
}

func explain(message string) string {
	switch {
	case strings.Contains(message, `Operator(",")`):
		return "unexpected comma; write numbers like 1000.5, and lists in [ ]"
	case strings.Contains(message, "EOF"):
		return "it ends too soon; look for a missing operand or closing bracket"
	default:
		return message
	}
}

// Call returns the name and arguments of a node that calls a function, whether
// or not the parser knows a function of that name.
func Call(node ast.Node) (name string, arguments []ast.Node, ok bool) {
	switch n := node.(type) {
	case *ast.BuiltinNode:
		return n.Name, n.Arguments, true
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return callee.Value, n.Arguments, true
		}
	}
	return "", nil, false
}
