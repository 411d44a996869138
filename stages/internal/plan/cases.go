package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/redact"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// The limits of one stage.
const (
	MaxCases      = 100_000
	maxCaseValues = 100
)

// A case value's name must be one that an expression can use.
var valueName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

// A caseList holds the cases of one stage.
type caseList struct {
	// outer holds the values that every case begins with.
	outer   config.Values
	cases   []*Case
	columns Columns
	// addresses holds the address of every case.
	addresses map[string]bool
}

// Cases reads the stage's cases or its grid, within the case outer of an earlier stage,
// which may be the zero Case. With neither, there is one case, with the values of outer.
func (s *Stage) Cases(outer Case) ([]*Case, error) {
	cases, grid := s.Node.Get("cases"), s.Node.Get("grid")
	list := &caseList{outer: outer.Values, columns: slices.Clone(outer.columns), addresses: map[string]bool{}}
	var err error
	switch {
	case cases.Given() && grid.Given():
		err = grid.Errorf("a stage takes cases or a grid, not both; remove one, or put it in a second targets stage")
	case cases.Given():
		err = list.readRows(cases)
	default:
		err = list.readGrid(grid)
	}
	if err := cmp.Or(err, list.columns.avoid(table.NewSchema(column.Target, column.Case, column.Sampler))); err != nil {
		return nil, config.InCase(err, outer.Values)
	}
	for _, c := range list.cases {
		c.Stage, c.columns = s.Name, list.columns
	}
	return list.cases, nil
}

func (l *caseList) readRows(cases config.Node) error {
	rows, err := cases.Items()
	if err != nil {
		return err
	}
	if len(rows) == 0 || len(rows) > MaxCases {
		return cases.Errorf("there are %d cases; give from 1 to %d", len(rows), MaxCases)
	}
	for _, row := range rows {
		entries, err := row.Entries()
		if err != nil {
			return err
		}
		values := l.outer
		for _, e := range entries {
			if values, err = l.bind(values, e.KeyNode, e.Value); err != nil {
				return err
			}
		}
		if err := l.add(values, row); err != nil {
			return err
		}
	}
	return nil
}

// An axis is one name of a grid, with its values.
type axis struct {
	name   config.Node
	values []config.Node
}

func (l *caseList) readGrid(grid config.Node) error {
	entries, err := grid.Entries()
	if err != nil {
		return err
	}
	axes, size := make([]axis, len(entries)), 1.0
	for i, e := range entries {
		values, err := e.Value.Items()
		if err != nil {
			return err
		}
		if len(values) == 0 {
			return e.KeyNode.Errorf("%q has no values, which leaves the grid empty; give at least one", e.Key)
		}
		axes[i], size = axis{e.KeyNode, values}, size*float64(len(values))
	}
	if size > MaxCases {
		return grid.Errorf("the grid has %v cases, and the limit is %d; give fewer values", expression.Number(size), MaxCases)
	}
	return l.combine(l.outer, axes, grid)
}

// combine adds every way to go on from values along the axes. The last varies fastest.
func (l *caseList) combine(values config.Values, axes []axis, grid config.Node) error {
	if len(axes) == 0 {
		return l.add(values, grid)
	}
	for _, node := range axes[0].values {
		longer, err := l.bind(values, axes[0].name, node)
		if err != nil {
			return err
		}
		if err := l.combine(longer, axes[1:], grid); err != nil {
			return err
		}
	}
	return nil
}

// bind returns a copy of values with one more, which may be an expression in them.
func (l *caseList) bind(values config.Values, name, node config.Node) (config.Values, error) {
	if l.outer.Lookup(name.Text()) != nil {
		return nil, name.Errorf("the stage's input already has a case value %q; choose another name", name.Text())
	}
	if l.columns.index(name.Text()) < 0 {
		if !valueName.MatchString(name.Text()) {
			return nil, name.Errorf("%q cannot name a case value; use letters, digits and _, and start with a letter", name.Text())
		}
		if len(l.columns) == maxCaseValues {
			return nil, name.Errorf("the cases may have %d different values; remove some", maxCaseValues)
		}
	}
	value, err := node.CaseValue(values)
	if err != nil {
		return nil, err
	}
	if x, isNumber := value.(expression.Number); isNumber {
		// Adding 0 turns -0 into 0, which is the same case.
		value = x + 0
	} else if value.String() == "" {
		return nil, node.Errorf("a case value cannot be empty; give a number or a word")
	} else if text := value.String(); strings.Contains(text, "://") && redact.Credentials(text) != text {
		return nil, node.Errorf("a case value goes into the tables, so it cannot be a URL with a password or a query; give secrets through the model's `credentials`")
	}
	b := expression.Binding{Name: name.Text(), Value: value}
	return append(slices.Clip(values), b), l.columns.add(Column{Field: fieldOf(b), node: name})
}

// add takes in a case, with its values in the order of the columns.
func (l *caseList) add(values config.Values, node config.Node) error {
	slices.SortFunc(values, func(a, b expression.Binding) int { return l.columns.index(a.Name) - l.columns.index(b.Name) })
	c := &Case{Values: values}
	address := c.Address()
	if l.addresses[address] {
		return node.Errorf("the case %q comes twice, and both would give the same results; remove one", values)
	}
	l.cases, l.addresses[address] = append(l.cases, c), true
	return nil
}
