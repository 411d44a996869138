package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
)

// A Difference is a setting, or a fact about the build, that two runs do not share.
type Difference struct {
	Stage, Sampler, Setting string
	// Baseline and Candidate are empty where a run lacks the setting.
	Baseline, Candidate string
}

// differences names what may explain a change between two runs.
func differences(baseline, candidate results.Manifest, names stageNames) []Difference {
	a, b := baseline.Build, candidate.Build
	all := []Difference{
		{Setting: "build", Baseline: a.ID, Candidate: b.ID},
		{Setting: "version", Baseline: a.Version, Candidate: b.Version},
		{Setting: "commit", Baseline: a.Commit, Candidate: b.Commit},
		{Setting: "go", Baseline: a.Go, Candidate: b.Go},
		{Setting: "platform", Baseline: a.Platform, Candidate: b.Platform},
		{Setting: "cpu", Baseline: baseline.CPU, Candidate: candidate.CPU},
		{Setting: "seed", Baseline: fmt.Sprint(baseline.Experiment.Seed), Candidate: fmt.Sprint(candidate.Experiment.Seed)},
	}
	for a, b := range join(baseline.Data, candidate.Data, func(f results.DataFile) string { return filepath.Base(f.Path) }) {
		if a != nil && b != nil {
			all = append(all, Difference{Setting: "SHA-256 of " + filepath.Base(a.Path), Baseline: fmt.Sprintf("%.12s", a.SHA256), Candidate: fmt.Sprintf("%.12s", b.SHA256)})
		}
	}
	all = slices.DeleteFunc(all, func(d Difference) bool { return d.Baseline == d.Candidate })
	for a, b := range join(baseline.Experiment.Stages, candidate.Experiment.Stages, func(s results.Stage) string { return names.of(s.Name) }) {
		switch {
		case a == nil:
			all = append(all, Difference{Setting: "stage", Candidate: b.Name})
		case b == nil:
			all = append(all, Difference{Setting: "stage", Baseline: a.Name})
		default:
			if a.Name != b.Name {
				all = append(all, Difference{Setting: "stage", Baseline: a.Name, Candidate: b.Name})
			}
			all = append(all, settingDifferences(*a, *b, names)...)
		}
	}
	return all
}

// settingDifferences compares two stages cell by cell, and lists once what many cells have in common.
func settingDifferences(a, b results.Stage, names stageNames) (all []Difference) {
	if bytes.Equal(a.Settings, b.Settings) {
		return nil
	}
	for ours, theirs := range join(entries(a, names), entries(b, nil), func(e entry) Key { return e.cell }) {
		switch {
		case ours == nil:
			all = append(all, Difference{Stage: b.Name, Setting: "cell", Candidate: theirs.label()})
		case theirs == nil:
			all = append(all, Difference{Stage: b.Name, Setting: "cell", Baseline: ours.label()})
		default:
			for x, y := range join(ours.settings, theirs.settings, func(s setting) string { return s.path }) {
				if x, y := cmp.Or(x, &setting{}), cmp.Or(y, &setting{}); x.value != y.value {
					all = append(all, Difference{b.Name, ours.cell.Sampler, cmp.Or(x.path, y.path), x.shown(), y.shown()})
				}
			}
		}
	}
	return grouping.Distinct(all, func(d Difference) Difference { return d })
}

// An entry holds the settings of one cell, or those of a stage that has the same for all.
type entry struct {
	cell     Key
	settings []setting
}

func (e entry) label() string {
	return strings.TrimSpace(e.cell.Case + " " + e.cell.Sampler)
}

// A setting is a path through the keys of the manifest, and the value there.
type setting struct {
	path, value string
	// private is whether the value could be a secret.
	private bool
}

func (s setting) shown() string {
	const mostCharacters = 40
	if s.private {
		return "(not shown)"
	}
	if text := []rune(s.value); len(text) > mostCharacters {
		return string(text[:mostCharacters]) + "…"
	}
	return s.value
}

// entries reads the settings as plain JSON, since another program may have written them.
func entries(stage results.Stage, names stageNames) (all []entry) {
	var objects []map[string]any
	if stage.Decode(&objects) != nil {
		objects = make([]map[string]any, 1)
		_ = stage.Decode(&objects[0]) // Settings of any other shape have no names to give.
	}
	for _, object := range objects {
		text := func(key string) string { s, _ := object[key].(string); return s }
		cell := Key{Target: names.of(text("target")), Case: sortedCase(text("case")), Sampler: text("name")}
		// These say which cell it is, or repeat what is compared elsewhere.
		for _, key := range []string{"target", "case", "name", "values", "address", "seed", "from"} {
			delete(object, key)
		}
		all = append(all, entry{cell, flatten(nil, object)})
	}
	return all
}

var (
	// wrappers are levels of the manifest that an experiment file does not have.
	wrappers = []string{"sampler", "settings", "diagonal", "rest"}
	// A report is posted and mailed, and a command, a URL or any other text may hold
	// a key. So text is shown only under publicKeys, and nothing under privateKeys.
	publicKeys  = []string{"kind", "measure", "variables", "baseline"}
	privateKeys = []string{"env", "config"}
)

// flatten lists the settings in a JSON value, which lies at the given path.
func flatten(path []string, value any) (all []setting) {
	below := func(key string) []string { return append(slices.Clip(path), key) }
	if object, isObject := value.(map[string]any); isObject {
		for _, key := range slices.Sorted(maps.Keys(object)) {
			all = append(all, flatten(below(key), object[key])...)
		}
		return all
	}
	list, _ := value.([]any)
	for i, item := range list {
		object, isObject := item.(map[string]any)
		if name, named := object["name"].(string); named && len(object) == 2 && object["value"] != nil {
			all = append(all, flatten(below(name), object["value"])...)
		} else if isObject {
			all = append(all, flatten(below(fmt.Sprint(i+1)), object)...)
		} else {
			all = nil
			break
		}
	}
	if all != nil || value == nil {
		return all
	}
	text, _ := json.Marshal(value) // It came from JSON.
	private := bytes.ContainsRune(text, '"') && !slices.Contains(publicKeys, path[len(path)-1]) ||
		slices.ContainsFunc(path, func(key string) bool { return slices.Contains(privateKeys, key) })
	keys := slices.DeleteFunc(slices.Clone(path), func(key string) bool { return slices.Contains(wrappers, key) })
	return []setting{{strings.Join(keys, "."), strings.ReplaceAll(string(text), `"`, ""), private}}
}
