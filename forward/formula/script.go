package formula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A script is a model that has been parsed, with its data. It does not change.
type script struct {
	*Model
	space *forward.Space
	// table is nil if there is no file, and rows 0 if there are no columns at all.
	table *datafile.Table
	rows  int
	// firstDay is day 0 of all dates, or nil if no column in use holds any.
	firstDay *time.Time
	notes    []string
	lines    []line
	// named holds the expressions of let and derived.
	named   map[string]ast.Node
	sources map[ast.Node]source
	// roles says what each declared name is, in words.
	roles   map[string]string
	outside []*outsideVector
	// equations is nil if there is no ODE.
	equations *equations
	// effects lists the parameters whose inputs are standardised. A user's own script has none.
	effects setting.Named[effect]
}

func (m *Model) read() (*script, error) {
	space, err := forward.NewSpace(m.Parameters)
	if err != nil {
		return nil, setting.At("parameters", err)
	}
	s, err := m.readNames()
	if err != nil {
		return nil, err
	}
	s.space = space
	return s, nil
}

// readNames reads the data, and parses all the expressions.
func (m *Model) readNames() (*script, error) {
	s := &script{Model: m, rows: m.Rows, named: map[string]ast.Node{}, sources: map[ast.Node]source{}, roles: map[string]string{}}
	if err := s.readData(); err != nil {
		return nil, err
	}
	if err := s.declareAll(); err != nil {
		return nil, err
	}
	if err := s.readLines(); err != nil {
		return nil, err
	}
	return s, s.chooseRows()
}

func (s *script) readData() (err error) {
	switch {
	case s.Rows*len(s.Simulate) > maxLength:
		return setting.Errorf("rows", "gives %d simulated values over all the columns, and the limit is %d; give fewer rows", s.Rows*len(s.Simulate), maxLength)
	case s.Data != "":
	case s.Missing != "":
		return setting.Errorf("missing", "has no file to apply to; add `data`, or leave this out")
	case s.Rows == 0 && len(s.Simulate) > 0:
		return setting.Errorf("simulate", "needs a sample size; add `rows: 100`, or a data file to take it from")
	case s.Rows > 0 && len(s.Simulate) == 0:
		return setting.Errorf("rows", "has no columns to apply to; add `data` or `simulate`")
	default:
		return nil
	}
	s.table, err = datafile.Read(string(s.Data), s.Read)
	return setting.At("data", err)
}

func (s *script) declareAll() error {
	for _, v := range s.Case {
		s.roles[v.Name] = "a value of the case"
	}
	for _, p := range s.Parameters {
		if err := s.declare(p.Name, "a parameter"); err != nil {
			return setting.At("parameters", setting.At(p.Name, err))
		}
	}
	for i, name := range s.Simulate {
		if err := s.declare(name, "a simulated column"); err != nil {
			return setting.AtItem("simulate", i, err)
		}
	}
	for _, given := range s.Given {
		s.roles[given.Name] = "data"
	}
	if err := cmp.Or(s.declareOutside(), s.declareODE()); err != nil {
		return err
	}
	if err := s.define("let", s.Let); err != nil {
		return err
	}
	return s.define("derived", s.Derived)
}

func (s *script) declare(name, role string) error {
	parsed, err := expression.Parse(name)
	if err != nil || name == "" || identifier(parsed.Root) != name {
		return errors.New("cannot be a name in a formula; use letters, digits and _, start with a letter, and avoid words such as in, not and if")
	}
	if s.roles[name] != "" {
		return fmt.Errorf("%s is already %s; choose another name", name, s.roles[name])
	}
	s.roles[name] = role
	return nil
}

func (s *script) define(key string, expressions setting.Named[Expression]) (err error) {
	for _, e := range expressions {
		if err := s.declare(e.Name, "defined in "+key); err != nil {
			return setting.At(key, setting.At(e.Name, err))
		}
		if s.named[e.Name], err = s.parse(string(e.Value), source{path: []string{key, e.Name}}); err != nil {
			return err
		}
	}
	return nil
}

func (s *script) readLines() error {
	for i, text := range s.Density {
		l, err := s.parseLine(string(text), source{path: []string{"density", strconv.Itoa(i + 1)}})
		if err != nil {
			return err
		}
		s.lines = append(s.lines, l)
	}
	for i, name := range s.Simulate {
		if n := len(s.linesOf(name)); n != 1 {
			return setting.AtItem("simulate", i, fmt.Errorf("needs one line of the form %s ~ distribution(...) to draw from, and the density has %d", name, n))
		}
	}
	return nil
}

// linesOf returns the lines that give the law of a name.
func (s *script) linesOf(name string) []line {
	return slices.DeleteFunc(slices.Clone(s.lines), func(l line) bool { return l.law == nil || identifier(l.value) != name })
}

// identifier returns the name that a node is, or "".
func identifier(node ast.Node) string {
	if n, ok := node.(*ast.IdentifierNode); ok {
		return n.Value
	}
	return ""
}
