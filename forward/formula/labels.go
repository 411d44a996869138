package formula

import (
	"cmp"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
)

// An axis says what the entries of one expression stand for.
type axis struct {
	length int
	// parts are the operands whose entries become these, one for one.
	parts []axisPart
	// labels has the group of each entry, and is nil until one is known.
	labels []string
	// index is the last expression that picked entries by their groups.
	index ast.Node
	// clash holds two groups that one entry has been given, if there are any.
	clash []string
	// codes is set if the entries are the numbers of groups, and names those.
	codes []string
}

// An axisPart is an operand whose first entry becomes the one at offset.
type axisPart struct {
	*axis
	offset int
}

// axes follows the entries of vectors through a formula. The graph cannot tell,
// since it rearranges the arithmetic and forgets where its indices came from.
type axes struct {
	of         map[ast.Node]*axis
	parameters map[string]*axis
	// inOrder lists every axis after its parts.
	inOrder []*axis
	// groupNames holds the groups of the columns that have served as indices.
	groupNames map[*datafile.Column][]string
}

func newAxes() axes {
	return axes{of: map[ast.Node]*axis{}, parameters: map[string]*axis{}, groupNames: map[*datafile.Column][]string{}}
}

func (s *axes) add(a *axis) *axis {
	s.inOrder = append(s.inOrder, a)
	return a
}

// mixRows lists the functions whose result may be as long as an argument without following it entry by entry.
var mixRows = []string{"dot", "lag", "entry", "matmul", "sum"}

// follow gives an axis to an expression of the user's that has just been compiled.
func (c *compiler) follow(node ast.Node, v value) {
	if c.caller != nil || v.node == nil && v.items == nil || columnsOf(v) > 0 || c.axes.of[node] != nil {
		return
	}
	s, length := &c.axes, c.length(v)
	a := &axis{length: length}
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if definition := c.named[n.Value]; definition != nil {
			s.of[node] = s.of[definition]
			return
		}
		if s.parameters[n.Value] == nil {
			s.parameters[n.Value] = s.add(a)
		}
		s.of[node] = s.parameters[n.Value]
		return
	case *ast.MemberNode:
		a.codes = s.codesOf(n.Node)
	case *ast.SliceNode:
		a.codes = s.codesOf(n.Node)
	case *ast.ArrayNode:
		for i, item := range n.Nodes {
			if part := s.of[item]; part != nil && part.length == 1 {
				a.parts = append(a.parts, axisPart{part, i})
			}
		}
	case *ast.UnaryNode:
		a.parts = s.rowByRow(length, n.Node)
	case *ast.BinaryNode:
		a.parts = s.rowByRow(length, n.Left, n.Right)
	case *ast.ConditionalNode:
		a.parts = s.rowByRow(length, n.Cond, n.Exp1, n.Exp2)
	default:
		if name, arguments, ok := expression.Call(node); ok && name == "concat" {
			a.parts = s.endToEnd(arguments)
		} else if ok && !slices.Contains(mixRows, name) {
			a.parts = s.rowByRow(length, arguments...)
		}
	}
	s.of[node] = s.add(a)
}

func (s *axes) codesOf(node ast.Node) []string {
	if a := s.of[node]; a != nil {
		return a.codes
	}
	return nil
}

// rowByRow leaves out the single numbers, which serve every entry.
func (s *axes) rowByRow(length int, operands ...ast.Node) (parts []axisPart) {
	for _, operand := range operands {
		if part := s.of[operand]; part != nil && part.length == length && length > 1 {
			parts = append(parts, axisPart{part, 0})
		}
	}
	return parts
}

// endToEnd stops at cells of the data, which have no axis to give their length.
func (s *axes) endToEnd(operands []ast.Node) (parts []axisPart) {
	offset := 0
	for _, operand := range operands {
		part := s.of[operand]
		if part == nil {
			break
		}
		parts, offset = append(parts, axisPart{part, offset}), offset+part.length
	}
	return parts
}

// numberGroups compiles group(v, ...), and keeps the names behind its numbers.
func (c *compiler) numberGroups(at ast.Node, args []value) value {
	if c.fitted != nil {
		return value{node: c.fittedGroups(args...)}
	}
	numbers, names := c.groups(args[0]), c.groupNames(args[0])
	if len(args) > 1 {
		numbers, names = c.sharedGroups(args)
	}
	c.axes.of[at] = c.axes.add(&axis{length: numbers.Length, codes: names})
	return value{node: numbers}
}

// groupNames spells the groups of v in the order of their numbers.
func (c *compiler) groupNames(v value) []string {
	if v.column == nil {
		x := c.numbers(v)
		return namesByNumber(c.groups(v), func(row int) string { return expression.Number(x.At(row)).String() })
	}
	if c.axes.groupNames[v.column] == nil {
		v.picked = graph.Span(0, c.table.Rows())
		c.axes.groupNames[v.column] = namesByNumber(c.groups(v), v.column.Text)
	}
	return c.axes.groupNames[v.column]
}

// namesByNumber spells each group as its first row does.
func namesByNumber(numbers *graph.Node, text func(row int) string) []string {
	names := make([]string, int(numbers.Bounds.High))
	for row, number := range numbers.Values {
		if name := &names[int(number)-1]; *name == "" {
			*name = text(row)
		}
	}
	return names
}

// labelBy notes that index picks entries of the expression vector. Plain numbers are positions, and label nothing.
func (c *compiler) labelBy(index value, vector ast.Node) {
	names := c.axes.codesOf(index.at)
	if c.labelled(index) {
		names = c.groupNames(index)
	}
	if a := c.axes.of[vector]; a != nil && names != nil {
		a.label(0, names, &axis{index: index.at})
	}
}

// label gives names from another axis to the entries from first on, as far as there are any.
func (a *axis) label(first int, names []string, from *axis) {
	if a.index = cmp.Or(from.index, a.index); from.clash != nil {
		a.clash = from.clash
	}
	for i, name := range names[:min(len(names), a.length-first)] {
		if name == "" {
			continue
		}
		if a.labels == nil {
			a.labels = make([]string, a.length)
		}
		if held := a.labels[first+i]; held != "" && held != name && a.clash == nil {
			a.clash = []string{held, name}
		}
		a.labels[first+i] = name
	}
}

// spread hands labels down to the parts of what was indexed, as to z in
// (tau * z)[site], and then up to the other vectors that are made of those.
func (s *axes) spread() {
	for _, a := range slices.Backward(s.inOrder) {
		for _, part := range a.parts {
			if a.labels != nil {
				part.label(0, a.labels[part.offset:], a)
			}
		}
	}
	for _, a := range s.inOrder {
		if a.labels == nil {
			for _, part := range a.parts {
				a.label(part.offset, part.labels, part.axis)
			}
		}
	}
}

// variableLabels returns the label of each variable, once the whole formula is compiled.
// It refuses a parameter whose entries would stand for different groups in different places.
func (c *compiler) variableLabels(out *compiled) (labels []string) {
	c.axes.spread()
	add := func(a *axis, x *graph.Node) {
		if a == nil || a.labels == nil || a.clash != nil {
			labels = append(labels, make([]string, x.Length)...)
		} else {
			labels = append(labels, a.labels...)
		}
	}
	for _, p := range c.Parameters {
		if a := c.axes.parameters[p.Name]; a != nil && a.clash != nil {
			panic(c.mistakef(a.index, "one entry of %s would stand for both %q and %q, because it is indexed by columns that hold different groups; "+
				"number them together, as in %[1]s[group(home, away)] - %[1]s[group(away, home)] with size: levels(home, away)", p.Name, a.clash[0], a.clash[1]))
		}
		add(c.axes.parameters[p.Name], out.inputs[p.Name])
	}
	for i, d := range c.Derived {
		add(c.axes.of[c.named[d.Name]], out.derived[i])
	}
	return labels
}

// Labels implements forward.Labelled.
func (t *target) Labels() []string { return t.exact.labels }
