package stages

import (
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/samplers"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
)

// samplerEntries reads a sample stage's samplers, each under the name that its rows will have.
func samplerEntries(stage config.Node) ([]config.Entry, error) {
	// Tuning may hold keys that none of this stage's samplers has, so that
	// --set can swap them. A key that no sampler at all has is a slip.
	if err := stage.Get("tuning").CheckKeys(samplerKeys()); err != nil {
		return nil, err
	}
	node := stage.Get("samplers")
	if !node.Given() {
		// Errors in its settings can then only lie in the tuning.
		return []config.Entry{{Key: samplers.Default, KeyNode: stage, Value: stage.Only()}}, nil
	}
	entries, err := namedEntries(node)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, stage.Locate(setting.Errorf("samplers", "names no sampler; give a list such as [am, roadrunner]"))
	}
	seen := map[string]bool{}
	for _, e := range entries {
		if e.Key == "" {
			return nil, e.KeyNode.Errorf("a sampler needs a name; write its kind, or a map from its name to its settings")
		}
		if seen[e.Key] {
			return nil, e.KeyNode.Errorf("the sampler %q comes twice; to run it with other settings, name it in a map, as in other: {kind: %[1]s}", e.Key)
		}
		seen[e.Key] = true
	}
	return entries, nil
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
