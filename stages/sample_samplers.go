package stages

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/program"
)

// An entrant is one sampler of a stage, or one combination in a sampler's grid.
type entrant struct {
	config.Entry
	// name is what its rows have as their sampler.
	name    string
	choices []gridChoice
	// lengthKeys are the keys of a [Length] that are not settings of its kind.
	lengthKeys []string
}

// entrants reads a sample stage's samplers.
func entrants(stage config.Node) ([]entrant, error) {
	// Tuning may hold keys that none of this stage's samplers has, so that
	// --set can swap them. A key that no sampler at all has is a slip.
	if err := stage.Get("tuning").CheckKeys(samplerKeys()); err != nil {
		return nil, err
	}
	node := stage.Get("samplers")
	if !node.Given() {
		// Errors in its settings can then only lie in the tuning.
		return []entrant{{Entry: config.Entry{Key: samplers.Default, KeyNode: stage, Value: stage.Only()}, name: samplers.Default}}, nil
	}
	entries, err := namedEntries(node)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, stage.Locate(setting.Errorf("samplers", "names no sampler; give a list such as [am, roadrunner]"))
	}
	var all []entrant
	seen := map[string]bool{}
	for _, e := range entries {
		if e.Key == "" {
			return nil, e.KeyNode.Errorf("a sampler needs a name; write its kind, or a map from its name to its settings")
		}
		swept, err := expand(e, maxCells-len(all))
		if err != nil {
			return nil, err
		}
		for _, one := range swept {
			if seen[one.name] && one.choices != nil {
				return nil, e.KeyNode.Errorf("the combination %q comes twice; remove the repeated value from the grid", one.name)
			} else if seen[one.name] {
				return nil, e.KeyNode.Errorf("the sampler %q comes twice; to run it with other settings, name it in a map, as in other: {kind: %[1]s}", e.Key)
			}
			seen[one.name] = true
		}
		all = append(all, swept...)
	}
	return all, nil
}

// expand returns the entrants of one entry, which may be so many at most.
func expand(e config.Entry, most int) ([]entrant, error) {
	// A kind's own settings come before the keys that any sampler may have.
	var taken []string
	settings, _, err := e.Choose(new(setting.Choice[samplers.Algorithm]), nil)
	if err == nil {
		taken = config.Keys(settings)
	}
	one := entrant{Entry: e, name: e.Key}
	one.lengthKeys = slices.DeleteFunc(slices.Clone(lengthKeys), func(key string) bool { return slices.Contains(taken, key) })
	grid := e.Value.Without(taken...).Get("grid")
	if !grid.Given() {
		return []entrant{one}, nil
	}
	one.Value = e.Value.Without("grid")
	axes, err := gridAxes(grid, nil)
	if err != nil {
		return nil, err
	}
	_, isProgram := settings.(*program.Sampler)
	size := 1.0
	for _, axis := range axes {
		if key := axis.path[0]; isProgram && !slices.Contains(taken, key) && !slices.Contains(lengthKeys, key) {
			axis.path = append([]string{"settings"}, axis.path...)
		}
		if axis.isIn(e.Value) {
			return nil, axis.key.Errorf("%q is both in the grid and beside it; remove one of the two", axis.key.Text())
		}
		size *= float64(len(axis.values))
	}
	if size > float64(most) {
		return nil, grid.Errorf("the grid has %.0f combinations, and a stage may have %d cells; give fewer values", size, maxCells)
	}
	return one.sweep(axes)
}

// namedEntries reads a map, or a list whose items are kinds, maps with a kind, or such maps.
func namedEntries(node config.Node) ([]config.Entry, error) {
	if node.IsMap() {
		return node.Entries()
	}
	items, err := node.Items()
	var entries []config.Entry
	for _, item := range items {
		if kind := item.Get("kind"); kind.Given() {
			entries = append(entries, config.Entry{Key: kind.Text(), KeyNode: kind, Value: item})
		} else if item.IsMap() {
			named, _ := item.Entries()
			entries = append(entries, named...)
		} else {
			entries = append(entries, config.Entry{Key: item.Text(), KeyNode: item, Value: item})
		}
	}
	return entries, err
}

// samplerKeys lists the settings of all kinds of sampler.
func samplerKeys() []string {
	var keys []string
	for _, kind := range new(setting.Choice[samplers.Algorithm]).Kinds() {
		keys = append(keys, config.Keys(kind.Defaults())...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// unusedTuning returns a note if the tuning has keys that none of the ensembles' samplers takes.
func unusedTuning(tuning config.Node, ensembles []*cells.Ensemble) []string {
	unused, seen := tuning, map[string]bool{}
	for _, e := range ensembles {
		if e.Fit == nil && !seen[e.Sampler.Kind] {
			unused, seen[e.Sampler.Kind] = unused.Without(config.Keys(e.Sampler.Settings)...), true
		}
	}
	entries, _ := unused.Entries()
	if len(entries) == 0 {
		return nil
	}
	return []string{entries[0].KeyNode.Errorf("none of this stage's samplers takes %s, so that tuning has no effect", strings.Join(unused.Keys(), " or ")).Error()}
}
