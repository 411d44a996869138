package formula

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// chooseRows settles which rows of the file the formula has, once all its expressions are parsed.
func (s *script) chooseRows() error {
	if s.table == nil {
		return nil
	}
	all, used := s.table.Rows(), s.columnsNamed()
	s.findFirstDay(used)
	if s.Missing == "drop" {
		s.table = s.table.Complete(used)
	}
	switch complete := s.table.Rows(); {
	case complete == 0:
		return setting.Errorf("missing", "leaves no row of %s, since each has a gap in one of the columns %s; use fewer columns", s.Data, listColumns(used))
	case s.Rows > complete && complete < all:
		return setting.Errorf("rows", "is %d, but %s has only %d rows without a gap", s.Rows, s.Data, complete)
	case s.Rows > complete:
		return setting.Errorf("rows", "is %d, but %s has only %d rows", s.Rows, s.Data, all)
	case complete < all:
		s.notes = append(s.notes, s.droppedNote(all, used))
	}
	s.rows = cmp.Or(s.Rows, s.table.Rows())
	return nil
}

// takeNeighbours lists the functions and laws that go from one row to the next.
var takeNeighbours = []string{"lag", "diff", "cumsum", "recurrence", "hmm", "hmm_from"}

func (s *script) droppedNote(all int, used []*datafile.Column) string {
	gappy := slices.DeleteFunc(slices.Clone(used), func(c *datafile.Column) bool { return !c.HasGap() })
	note := fmt.Sprintf("%d of the %d rows of %s are left out, for gaps in %s.", all-s.table.Rows(), all, filepath.Base(string(s.Data)), listColumns(gappy))
	for node := range s.sources {
		if name, _, ok := expression.Call(node); ok && slices.Contains(takeNeighbours, name) {
			return note + " In a series, the rows around them become neighbours."
		}
	}
	return note
}

func listColumns(columns []*datafile.Column) string {
	const most = 10
	var names []string
	for _, c := range columns[:min(len(columns), most)] {
		names = append(names, fmt.Sprintf("%.60q", c.Name))
	}
	if len(columns) > most {
		names = append(names, fmt.Sprintf("%d more", len(columns)-most))
	}
	return strings.Join(names, ", ")
}

// columnsNamed returns the columns that any expression names, in the file's order. It cannot wait
// for the compiler, since the sizes of the parameters may depend on the rows that these leave.
func (s *script) columnsNamed() []*datafile.Column {
	// notNames holds the words that only look like names: those of functions, and the start of a name with a dot.
	notNames, names := map[ast.Node]bool{}, map[string]bool{}
	var spans [][]ast.Node
	for node := range s.sources {
		if call, ok := node.(*ast.CallNode); ok {
			notNames[call.Callee] = true
		} else if member, ok := node.(*ast.MemberNode); ok && dottedName(member) != "" {
			notNames[member.Node] = true
		}
	}
	for node := range s.sources {
		switch function, arguments, _ := expression.Call(node); {
		case function == "column" && len(arguments) == 1:
			s.addTexts(names, arguments[0], map[string]bool{})
		case function == "columns" && len(arguments) == 2:
			spans = append(spans, arguments)
		case !notNames[node] && s.roles[nameOf(node)] == "":
			names[nameOf(node)] = true
		}
	}
	named := map[*datafile.Column]bool{}
	for name := range names {
		named[s.table.Find(name)] = true
	}
	for _, ends := range spans {
		first, last := slices.Index(s.table.Columns, s.columnAt(ends[0])), slices.Index(s.table.Columns, s.columnAt(ends[1]))
		for i := first; 0 <= i && i <= last; i++ {
			named[s.table.Columns[i]] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.table.Columns), func(c *datafile.Column) bool { return !named[c] })
}

// columnAt returns the column that a name or column("...") stands for, or nil.
func (s *script) columnAt(node ast.Node) *datafile.Column {
	if _, arguments, ok := expression.Call(node); ok && len(arguments) == 1 {
		if text, ok := arguments[0].(*ast.StringNode); ok {
			return s.table.Find(text.Value)
		}
	}
	return s.table.Find(nameOf(node))
}

// addTexts adds the texts that an expression may give. It passes over the definitions that it has seen.
func (s *script) addTexts(texts map[string]bool, root ast.Node, seen map[string]bool) {
	ast.Find(root, func(node ast.Node) bool {
		name := identifier(node)
		if text, ok := node.(*ast.StringNode); ok {
			texts[text.Value] = true
		} else if v, _ := s.Case.Lookup(name); v.Text != nil {
			texts[*v.Text] = true
		} else if s.named[name] != nil && !seen[name] {
			seen[name] = true
			s.addTexts(texts, s.named[name], seen)
		}
		return false
	})
}

// nameOf returns the name that a node is, which may have a dot in it, or "".
func nameOf(node ast.Node) string {
	if member, ok := node.(*ast.MemberNode); ok {
		return dottedName(member)
	}
	return identifier(node)
}

func dottedName(n *ast.MemberNode) string {
	if field, ok := n.Property.(*ast.StringNode); ok && identifier(n.Node) != "" {
		return identifier(n.Node) + "." + field.Value
	}
	return ""
}

// Notes implements [forward.Noting].
func (t *target) Notes() []string { return slices.Concat(t.notes, t.exact.notes) }
