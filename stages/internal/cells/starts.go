package cells

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
)

const maxChains = 1000

// ResolveStarts returns a point for each chain, or nil where it is to be
// dispersed. The number of chains is 0 if it was not given.
func ResolveStarts(node config.Node, chains int, t *Target) ([][]float64, error) {
	if !node.Given() {
		return make([][]float64, max(chains, 1)), nil
	}
	if node.IsMap() {
		return nil, node.Errorf("starts has an entry for each chain; put the map in a list, as in [{...}]")
	}
	items, _ := node.Items()
	if len(items) == 0 || len(items) > maxChains {
		return nil, node.Errorf("starts has %d entries; give one for each chain, from 1 to %d", len(items), maxChains)
	}
	if chains != 0 && chains != len(items) {
		return nil, setting.Errorf("chains", "is %d, but starts has an entry for each chain, and it has %d; leave out one of the two", chains, len(items))
	}
	starts := make([][]float64, len(items))
	for i, item := range items {
		point, err := readPoint(item, t)
		if err == nil {
			err = forward.SpaceOf(t.Target).Check(point)
		}
		if err != nil {
			return nil, item.Locate(fmt.Errorf("start %d: %w", i+1, err))
		}
		starts[i] = point
	}
	return starts, nil
}

func readPoint(node config.Node, t *Target) ([]float64, error) {
	space := forward.SpaceOf(t.Target)
	if node.IsMap() {
		return readNamedPoint(node, space, t.Values)
	}
	var vector setting.Vector
	if err := node.Decode(&vector, t.Values); err != nil {
		return nil, err
	}
	names := space.Names()
	// Whoever writes starts: [0.5, 2] for two parameters means one start, not two.
	if _, named := t.Target.(forward.Bounded); named && len(names) > 1 && len(vector.Values) == 0 {
		return nil, fmt.Errorf("is a bare number, but the model has the parameters %s; give each start as a list, as in [[...]], or as a map from their names", strings.Join(parametersOf(space), ", "))
	}
	return vector.Resolve(len(names))
}

// readNamedPoint reads a map that has a key for each parameter, be it a number or a vector.
func readNamedPoint(node config.Node, space *forward.Space, values config.Values) ([]float64, error) {
	parameters := parametersOf(space)
	if err := node.CheckKeys(parameters); err != nil {
		return nil, err
	}
	var point []float64
	for _, name := range parameters {
		if !node.Get(name).Given() {
			return nil, fmt.Errorf("lacks the parameter %q; give every parameter a value", name)
		}
		var vector setting.Vector
		if err := node.Get(name).Decode(&vector, values); err != nil {
			return nil, err
		}
		rows, _ := space.Find(name)
		entries, err := vector.Resolve(rows.End - rows.First)
		if err != nil {
			return nil, setting.At(name, err)
		}
		point = append(point, entries...)
	}
	return point, nil
}

// parametersOf names each parameter once, be it a number or a vector.
func parametersOf(space *forward.Space) (parameters []string) {
	for _, name := range space.Names() {
		parameters = append(parameters, ParameterOf(name))
	}
	return slices.Compact(parameters)
}

// ParameterOf is z for the variable z[2], and mu for mu.
func ParameterOf(variable string) string {
	name, _, _ := strings.Cut(variable, "[")
	return name
}
