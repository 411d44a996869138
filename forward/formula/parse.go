package formula

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A line is value ~ law, or a bare term, which has no law.
type line struct {
	text       string
	value, law ast.Node
}

// A source is the place of an expression: path leads to a setting, in whose text it starts at offset.
type source struct {
	path   []string
	offset int
}

// at blames the setting.
func (s source) at(err error) error { return &setting.Error{Path: slices.Clone(s.path), Err: err} }

// blame places an error at an offset in the expression.
func (s source) blame(offset int, message string) error {
	return s.at(&expression.Error{Offset: s.offset + offset, Message: message})
}

// mostWords bounds the nodes of all the expressions, and with them the depth of the compiler's recursion.
const mostWords = 100_000

// parse reads an expression, and notes the source of each of its nodes.
func (s *script) parse(text string, from source) (ast.Node, error) {
	from.offset += len(text) - len(strings.TrimLeft(text, " "))
	text = strings.Trim(text, " ")
	// YAML has taken away the quotes of a date that stands alone.
	if _, isDate := datafile.ParseDate(text); isDate {
		text = strconv.Quote(text)
	}
	if err := checkHabits(text, from); err != nil {
		return nil, err
	}
	disguised, pairs := disguisePairs(text)
	parsed, err := expression.Parse(disguised)
	if syntax, ok := errors.AsType[*expression.Error](err); ok {
		if strings.Contains(syntax.Message, "unexpected token Identifier") {
			syntax.Message += "; put an operator before it, or a column's whole name in backticks, as in `mom iq`"
		}
		return nil, from.blame(syntax.Offset, syntax.Message)
	}
	ast.Walk(&parsed.Root, backticks(text))
	ast.Walk(&parsed.Root, pairs)
	ast.Find(parsed.Root, func(node ast.Node) bool {
		s.sources[node] = from
		return false
	})
	if len(s.sources) > mostWords {
		return nil, from.blame(0, fmt.Sprintf("by here, the formula has more than the limit of %d operands and operators; put data in a file, and write lines for whole vectors", mostWords))
	}
	return parsed.Root, nil
}

// backticks turns each text that an expression has in backticks into a name, as R and SQL do.
type backticks []rune

func (source backticks) Visit(node *ast.Node) {
	if text, ok := (*node).(*ast.StringNode); ok && source[text.Location().From] == '`' {
		ast.Patch(node, &ast.IdentifierNode{Value: text.Value})
	}
}

// beforeTilde matches up to the first ~ that is not in quotes.
var beforeTilde = regexp.MustCompile("^(?:[^~\"'`]|" + inQuotes + ")*~")

func (s *script) parseLine(text string, from source) (l line, err error) {
	l.text = text
	left := beforeTilde.FindString(text)
	if left == "" {
		l.value, err = s.parse(text, from)
		return l, err
	}
	if both := len(left) + len(beforeTilde.FindString(text[len(left):])); both > len(left) {
		return l, from.blame(utf8.RuneCountInString(text[:both-1]), "this is a second ~; make each line an item of its own, starting with `- `")
	}
	if l.value, err = s.parse(strings.TrimSuffix(left, "~"), from); err == nil {
		l.law, err = s.parse(text[len(left):], source{from.path, utf8.RuneCountInString(left)})
	}
	return l, err
}
