package config

import (
	"errors"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/setting"
)

func TestSharedSettings(t *testing.T) {
	root := parse(t, "tuning:\n  scale: 3\n  height: 4\nmovers:\n  walk:\n  high: {kind: leap, height: 9}\n")
	entries, _ := root.Get("movers").Entries()
	var first, second setting.Choice[mover]
	_, err1 := entries[0].DecodeChoice(&first, root.Get("tuning"), nil)
	layered, err2 := entries[1].DecodeChoice(&second, root.Get("tuning"), nil)
	if err := errors.Join(err1, err2); err != nil {
		t.Fatal(err)
	}
	if *first.Settings.(*walk) != (walk{steps{3}}) || *second.Settings.(*leap) != (leap{steps{3}, 9}) {
		t.Errorf("got %+v and %+v", first.Settings, second.Settings)
	}
	for key, want := range map[string]string{"scale": "2:10", "height": "6:30", "other": "6:9"} {
		if got := layered.Locate(setting.Errorf(key, "bad")).Error(); got != "x.yaml:"+want+": "+key+": bad" {
			t.Errorf("%s is located as %s; want %s", key, got, want)
		}
	}
}

func TestLocateInLists(t *testing.T) {
	root := parse(t, "parts:\n  - mean: 1\n  - mean: 2\n")
	for key, want := range map[string]string{"mean": "x.yaml:3:11:", "weight": "x.yaml:3:5:"} {
		if err := root.Locate(setting.AtItem("parts", 1, setting.Errorf(key, "bad"))); !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func set(root Node, path, text string) (Node, error) {
	value, _ := Parse(Source{Name: "flag", Flag: true, Text: text})
	return root.Set(strings.Split(path, "."), value)
}

func TestSetLeavesAliasesAlone(t *testing.T) {
	root := parse(t, "a: &a {inner: {x: 1}}\nb: *a\nc: {<<: *a}\n")
	for _, changed := range root.Keys() {
		edited, err := set(root, changed+".inner.x", "2")
		if err != nil {
			t.Fatal(err)
		}
		for _, key := range root.Keys() {
			if got := edited.Get(key).Get("inner").Get("x").Text(); (got == "2") != (key == changed) {
				t.Errorf("after setting %s, %s has %s", changed, key, got)
			}
		}
	}
}

func TestSet(t *testing.T) {
	root := parse(t, "count: 1\nfrom: [a, b]\n")
	for _, c := range [][3]string{
		{"from.2", "c", ""},
		{"truth.a", "1", ""},
		{"count", "null", ""},
		{"count", "0", "flag: count must be at least 1, not 0"},
		{"cuont", "1", `flag: unknown key "cuont"; did you mean "count"?`},
		{"cuont", "null", `flag: there is no "cuont" to remove; did you mean "count"?`},
		{"count", "{a: 1}", "flag: count must be a whole number, not a map"},
		{"count.x", "1", `flag: count is "1", so it has no "x"; set it as a whole`},
		{"from.0", "c", `flag: from is a list, so it has no "0"; give a position from 1 to 2, or set it as a whole`},
	} {
		edited, err := set(root, c[0], c[1])
		if err == nil {
			err = edited.Decode(new(settings), nil)
		}
		if c[2] != "" {
			if err == nil || err.Error() != c[2] {
				t.Errorf("%s=%s gives %v; want %s", c[0], c[1], err, c[2])
			}
		} else if got := edited.descend(strings.Split(c[0], ".")).Text(); err != nil || got != strings.TrimPrefix(c[1], "null") {
			t.Errorf("%s=%s gives %q, %v", c[0], c[1], got, err)
		}
	}
}
