package formula

import (
	"cmp"
	"errors"
	"math"

	"github.com/roadrunner/roadrunner/forward/formula/internal/graph"
	"github.com/roadrunner/roadrunner/internal/config"
)

// fillParameters returns the model's settings with a number for each size or bound that comes from the data.
func (m *Model) fillParameters(node config.Node, values config.Values) (config.Node, error) {
	var s *script
	parameters, _ := node.Get("parameters").Entries() // Decoding tells of any error.
	for _, p := range parameters {
		if _, err := p.Value.Entries(); err != nil {
			return node, p.Value.Errorf("%s cannot be read as a parameter, which is written as mu: {} or z: {size: 8, lower: 0}", p.Key)
		}
		for _, key := range []string{"size", "lower", "upper"} {
			given, path := p.Value.Get(key), []string{"parameters", p.Key, key}
			if !given.IsScalar() || given.Decode(new(float64), values) == nil {
				continue
			}
			var err error
			if s == nil {
				if s, err = m.readWithoutParameters(node, values); err != nil {
					return node, err
				}
			}
			x, err := s.fromData(given.Text(), source{path: path})
			if err == nil {
				node, err = node.Set(path, given.WithNumber(x))
			}
			if err != nil {
				return node, err
			}
		}
	}
	return node, nil
}

// readWithoutParameters reads the data and the expressions. Of the parameters it knows only the names.
func (m *Model) readWithoutParameters(node config.Node, values config.Values) (*script, error) {
	type plain Model
	early := &Model{Case: m.Case}
	emptied, err := node.Without("truth").Set([]string{"parameters"}, node.Get("parameters").Only())
	if err = cmp.Or(err, emptied.Decode((*plain)(early), values)); err != nil {
		return nil, err
	}
	for _, name := range node.Get("parameters").Keys() {
		early.Parameters.Add(name)
	}
	s, err := early.readNames()
	if err == nil {
		m.sized = s.table
	}
	return s, err
}

// fromData evaluates a size or a bound.
func (s *script) fromData(text string, from source) (x float64, err error) {
	root, err := s.parse(text, from)
	if err != nil {
		return 0, err
	}
	c := s.newCompiler(func(name string) *graph.Node {
		if _, isParameter := s.Parameters.Lookup(name); isParameter {
			panic(mistake{from.at(errors.New("cannot depend on a parameter; write such a bound as a line of the density, such as a + b < 1"))})
		}
		return graph.Input(s.rows, graph.PerBlock, graph.Reals)
	})
	err = attempt(func() {
		if x = c.constant(c.compile(root), "a size or a bound, such as levels(county) or 10 * sd(y),"); math.IsNaN(x) || math.IsInf(x, 0) {
			panic(c.mistakef(root, "%s is not a finite number; give one that is, or leave the setting out", format(root)))
		}
	})
	return x, err
}
