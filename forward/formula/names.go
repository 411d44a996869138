package formula

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/roadrunner/roadrunner/internal/datafile"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

var constants = map[string]float64{"pi": math.Pi, "inf": math.Inf(1)}

func (c *compiler) name(at ast.Node, name string) value {
	if c.caller != nil {
		if v, ok := c.arguments[name]; ok {
			return v
		}
		return value{node: c.g.Number(constants[name])}
	}
	if role := c.roles[name]; role != "" {
		if !slices.Contains(c.Simulate, name) && slices.Contains(c.columnNames(), name) {
			panic(c.mistakef(at, "%s is both %s and a column of %s; rename one of them", name, role, c.Data))
		}
		return c.declared(at, name)
	}
	if c.table != nil {
		column, err := c.table.Column(name)
		if err == nil {
			return c.column(column)
		} else if !errors.Is(err, datafile.ErrNoColumn) {
			panic(c.mistakef(at, "%v", err))
		}
	}
	if x, ok := constants[name]; ok {
		return value{node: c.g.Number(x)}
	}
	panic(c.mistakef(at, "%q is no parameter, column, let or value of the case; %s", name, c.nameHint(name)))
}

func (s *script) nameHint(name string) string {
	if s.rows > 0 && slices.Contains([]string{"i", "j", "n", "t", "N", "T"}, name) {
		return noLoops
	}
	names := slices.Sorted(maps.Keys(s.roles))
	for _, column := range s.columnNames() {
		names = append(names, datafile.Key(column))
	}
	return spelling.Hint(name, names)
}

// declared resolves a name once, so that definitions may come in any order.
func (c *compiler) declared(at ast.Node, name string) value {
	if v, started := c.known[name]; !started {
		c.known[name] = nil
		outer := c.readsData
		c.readsData = slices.Contains(c.Simulate, name)
		v := c.resolve(name)
		v.fromData, c.readsData = c.readsData, outer
		c.known[name] = &v
	} else if v == nil {
		panic(c.mistakef(at, "%s is defined in terms of itself; for a series, use recurrence(x, factor) or scan(h, initial, next)", name))
	}
	c.readsData = c.readsData || c.known[name].fromData
	return *c.known[name]
}

func (c *compiler) resolve(name string) value {
	if definition := c.named[name]; definition != nil {
		defer c.enter(frame{})()
		return c.compile(definition)
	}
	if c.isState(name) {
		return c.state(name)
	}
	if numbers, given := c.Given.Lookup(name); given {
		return value{node: c.g.Vector(numbers)}
	}
	p, _ := c.Parameters.Lookup(name)
	switch v, ofCase := c.Case.Lookup(name); {
	case !ofCase && p.Correlation:
		return c.correlationMatrix(c.unknown(name), p.Size)
	case !ofCase:
		return value{node: c.unknown(name)}
	case v.Text != nil:
		return value{text: v.Text}
	default:
		return value{node: c.g.Number(v.Number)}
	}
}
