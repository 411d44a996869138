package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/redact"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
)

// A setting is a path through the keys, and a value as an experiment file would spell it.
type setting struct{ path, value string }

// settingsView lists once what all of a stage's cases and samplers share, and then a row for each with the rest.
func settingsView(stage results.Stage, limit int) ([]sheet.Sheet, error) {
	if len(stage.Settings) == 0 {
		return nil, nil
	}
	root, err := parseTree(stage.Settings)
	if err != nil {
		return nil, fmt.Errorf("the settings of %s: %w", stage.Name, err)
	}
	if !root.list {
		root = tree{items: []tree{root}}
	}
	var entries [][]setting
	counts := map[setting]int{}
	for _, item := range root.items {
		entries = append(entries, item.settings(""))
		for _, s := range entries[len(entries)-1] {
			counts[s]++
		}
	}
	shared := sheet.Sheet{Labels: 1, Columns: wordColumns("setting", "value")}
	var varying []string
	for _, path := range grouping.By(slices.Concat(entries...), func(s setting) string { return s.path }) {
		if s := path.Items[0]; counts[s] == len(entries) {
			shared.Rows = append(shared.Rows, cells(s.path, s.value))
		} else {
			varying = append(varying, path.Key)
		}
	}
	if varying == nil {
		return []sheet.Sheet{shared}, nil
	}
	shared.Title = "The same throughout"
	return []sheet.Sheet{shared, varyingSheet(entries, varying, limit)}, nil
}

func varyingSheet(entries [][]setting, paths []string, limit int) sheet.Sheet {
	s := sheet.Sheet{Title: "What varies", Columns: wordColumns(paths...)}
	if len(entries) > limit {
		s.Notes = []string{fmt.Sprintf("Only %d of %d rows are shown; _manifest.json has them all.", limit, len(entries))}
		entries = entries[:limit]
	}
	for _, entry := range entries {
		row := make([]sheet.Cell, len(paths))
		for _, given := range entry {
			if i := slices.Index(paths, given.path); i >= 0 {
				row[i].Text = given.value
			}
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func wordColumns(names ...string) []sheet.Column {
	columns := make([]sheet.Column, len(names))
	for i, name := range names {
		columns[i] = sheet.Column{Name: name, Style: sheet.Words}
	}
	return columns
}

// A tree is a JSON value that keeps the order of its keys.
type tree struct {
	key, scalar string
	list        bool
	items       []tree
}

func parseTree(data []byte) (tree, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return readTree(decoder)
}

func readTree(decoder *json.Decoder) (t tree, err error) {
	token, err := decoder.Token()
	if token == nil {
		return t, err
	}
	if _, nested := token.(json.Delim); !nested {
		return tree{scalar: fmt.Sprint(token)}, nil
	}
	for t.list = token == json.Delim('['); decoder.More(); {
		var key tree
		if !t.list {
			if key, err = readTree(decoder); err != nil {
				return t, err
			}
		}
		item, err := readTree(decoder)
		if err != nil {
			return t, err
		}
		item.key = key.scalar
		t.items = append(t.items, item)
	}
	_, err = decoder.Token()
	return t, err
}

// settings flattens the tree, without the levels and entries that only the runner needs.
func (t tree) settings(path string) []setting {
	if value, ok := t.inline(); ok {
		if value == "" {
			return nil
		}
		return []setting{{strings.TrimPrefix(path, "."), redact.Credentials(value)}}
	}
	var all []setting
	for i, item := range t.items {
		switch {
		case t.list:
			all = append(all, item.settings(fmt.Sprint(path, ".", i+1))...)
		case item.key == "env" && item.list:
			all = append(all, setting{strings.TrimPrefix(path+".env", "."), item.names()})
		case item.key == "settings":
			all = append(all, item.settings(path)...)
		case item.key != "address" || path != "":
			all = append(all, item.settings(path+"."+item.key)...)
		}
	}
	return all
}

// names lists the names in a list of named values.
func (t tree) names() string {
	var names []string
	for _, entry := range t.items {
		if len(entry.items) > 0 {
			names = append(names, entry.items[0].scalar)
		}
	}
	return strings.Join(names, ", ")
}

// inline spells a scalar, a vector, a covariance or a list of those as an experiment file does.
func (t tree) inline() (string, bool) {
	const mostItems = 12
	var keys, values []string
	for _, item := range t.items {
		value, ok := item.inline()
		if !ok {
			return "", false
		}
		keys, values = append(keys, item.key), append(values, value)
	}
	switch shape := strings.Join(keys, " "); {
	case filepath.IsAbs(t.scalar):
		// The page is for sending, and the author's folders are nobody else's business.
		return "…/" + filepath.Base(t.scalar), true
	case len(values) == 0:
		return t.scalar, true
	case t.list && len(values) > mostItems:
		return fmt.Sprintf("[%s, … %s] (%d items)", strings.Join(values[:mostItems/2], ", "), values[len(values)-1], len(values)), true
	case t.list:
		return "[" + strings.Join(values, ", ") + "]", true
	case shape == "values rest":
		return "pad(" + values[0] + ")", true
	default:
		return values[0], slices.Contains([]string{"values", "rest", "diagonal", "rows"}, shape)
	}
}
