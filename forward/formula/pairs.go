package formula

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"
)

// indexPairs holds the offsets of the brackets that have two indices, as in m[i, j]. The
// parser knows no such thing, so it is shown m[i: j], and that slice is then made entry(m, i, j).
type indexPairs map[int]bool

// disguisePairs returns the text for the parser.
func disguisePairs(text string) (string, indexPairs) {
	const noIndex = -1
	runes, pairs := []rune(text), indexPairs{}
	var open []int
	last := ' '
	for at, r := range []rune(blankQuotes(text)) {
		switch top := len(open) - 1; {
		case r == '[' && (last == ')' || last == ']' || last == '_' || unicode.IsLetter(last) || unicode.IsDigit(last)):
			open = append(open, at)
		case r == '[' || r == '(':
			open = append(open, noIndex)
		case top < 0:
		case r == ']' || r == ')':
			open = open[:top]
		case r == ',' && open[top] != noIndex:
			runes[at], pairs[open[top]], open[top] = ':', true, noIndex
		}
		last = r
	}
	return string(runes), pairs
}

// blankQuotes replaces each text and each name in backticks by as many underscores.
func blankQuotes(text string) string {
	return quoted.ReplaceAllStringFunc(text, func(q string) string { return strings.Repeat("_", utf8.RuneCountInString(q)) })
}

func (pairs indexPairs) Visit(node *ast.Node) {
	if n, ok := (*node).(*ast.SliceNode); ok && pairs[n.Location().From] {
		arguments := slices.DeleteFunc([]ast.Node{n.Node, n.From, n.To}, func(n ast.Node) bool { return n == nil })
		ast.Patch(node, &ast.BuiltinNode{Name: "entry", Arguments: arguments})
	}
}
