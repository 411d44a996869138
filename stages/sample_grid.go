package stages

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// A gridAxis is one setting in a sampler's grid, with its values.
type gridAxis struct {
	key config.Node
	// path leads to the setting from the sampler's entry.
	path   []string
	values []config.Node
	// compound is set if some value is a list or a map, so that the column holds text.
	compound bool
}

// A gridChoice is one of the values of an axis.
type gridChoice struct {
	*gridAxis
	value config.Node
}

// gridAxes reads the grid of the settings at the end of path. A map in it holds inner settings.
func gridAxes(grid config.Node, path []string) (axes []*gridAxis, err error) {
	entries, err := grid.Entries()
	for _, e := range entries {
		axis := &gridAxis{key: e.KeyNode, path: append(slices.Clip(path), e.Key)}
		if e.Value.IsMap() {
			inner, err := gridAxes(e.Value, axis.path)
			if err != nil {
				return nil, err
			}
			axes = append(axes, inner...)
			continue
		}
		if axis.values, _ = e.Value.Items(); len(axis.values) == 0 {
			return nil, e.KeyNode.Errorf("%q has no values, which leaves the grid empty; give at least one", e.Key)
		}
		axis.compound = slices.ContainsFunc(axis.values, func(v config.Node) bool { return v.IsList() || v.IsMap() })
		axes = append(axes, axis)
	}
	return axes, err
}

// isIn reports whether a sampler's entry gives the axis's setting.
func (a *gridAxis) isIn(entry config.Node) bool {
	for _, key := range a.path {
		entry = entry.Get(key)
	}
	return entry.Given()
}

// sweep returns an entrant for each combination of the axes' values. The last axis varies fastest.
func (e entrant) sweep(axes []*gridAxis) ([]entrant, error) {
	if len(axes) == 0 {
		return []entrant{e}, nil
	}
	var all []entrant
	for _, value := range axes[0].values {
		next, err := e.with(gridChoice{axes[0], value})
		if err != nil {
			return nil, err
		}
		rest, err := next.sweep(axes[1:])
		if err != nil {
			return nil, err
		}
		all = append(all, rest...)
	}
	return all, nil
}

// with makes one more choice, and adds it to the name, as in "dram:shrink=0.1,adapt_after=50". Null chooses the default.
func (e entrant) with(choice gridChoice) (_ entrant, err error) {
	separator := ","
	if len(e.choices) == 0 {
		separator = ":"
	}
	e.name += separator + choice.key.Text() + "=" + spell(choice.value)
	e.choices = append(slices.Clip(e.choices), choice)
	if choice.value.Given() {
		e.Value, err = e.Value.Set(choice.path, choice.value)
	}
	return e, err
}

// spell writes a node on one line.
func spell(node config.Node) string {
	var parts []string
	switch {
	case node.IsList():
		items, _ := node.Items()
		for _, item := range items {
			parts = append(parts, spell(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case node.IsMap():
		for _, key := range node.Keys() {
			parts = append(parts, key+":"+spell(node.Get(key)))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case node.IsScalar():
		return node.Text()
	}
	return "null"
}

// gridPoint returns what the entrant's choices put in their columns, in a case with these values. It is nil without a grid.
func (e entrant) gridPoint(values config.Values) (*plan.GridPoint, error) {
	if len(e.choices) == 0 {
		return nil, nil
	}
	point := new(plan.GridPoint)
	for _, choice := range e.choices {
		if !choice.value.Given() {
			continue
		}
		var value expression.Value = expression.Text(spell(choice.value))
		if !choice.compound {
			var err error
			if value, err = choice.value.CaseValue(values); err != nil {
				return nil, err
			}
		}
		if err := point.Add(choice.key, value); err != nil {
			return nil, err
		}
	}
	return point, nil
}
