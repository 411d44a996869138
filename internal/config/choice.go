package config

import (
	"strings"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// Choose sets into to the entry's kind, and returns a pointer to that kind's
// default settings and the node that holds the settings given. The kind is the
// value of the key "kind", or the whole value if that is a word, or else the
// entry's own key.
func (e Entry) Choose(into setting.Chooser, values Values) (settings any, given Node, err error) {
	if e.Value.IsList() {
		return nil, Node{}, e.Value.mismatch("a map of keys and values")
	}
	kind, given := e.Value.Get("kind"), e.Value.Without("kind")
	if e.Value.IsScalar() {
		kind, given = e.Value, e.Value.withEntries(nil)
	}
	if !kind.Given() {
		if settings, known := into.Choose(e.Key); known {
			return settings, given, nil
		}
		return nil, Node{}, e.lacksKind(kindNames(into))
	}
	name, err := kind.word(values)
	if err != nil {
		return nil, Node{}, err
	}
	settings, known := into.Choose(name)
	if !known {
		return nil, Node{}, kind.Errorf("unknown kind %q; %s", name, spelling.Hint(name, kindNames(into)))
	}
	return settings, given, nil
}

func (e Entry) lacksKind(kinds []string) error {
	for _, inner := range e.Value.entries() {
		if _, misspelt := spelling.Nearest(inner.Key, []string{"kind"}); misspelt && inner.Key != "kind" {
			return inner.unknown([]string{"kind"})
		}
	}
	if e.Key == "" {
		return e.Value.Errorf(`%s lacks the key "kind"; add it, with one of %s`, e.Value.name(), strings.Join(kinds, ", "))
	}
	if nearest, found := spelling.Nearest(e.Key, kinds); found {
		return e.KeyNode.Errorf(`%q has no key "kind" and is not the name of a kind; did you mean %q?`, e.Key, nearest)
	}
	return e.KeyNode.Errorf(`%q has no key "kind" and is not the name of a kind; add the key, with one of %s`, e.Key, strings.Join(kinds, ", "))
}

// DecodeChoice chooses as [Entry.Choose] does and decodes the settings: those
// keys of the map shared that the kind has, and the entry's own, which win. The
// node that it returns locates later errors in whichever of the two gave the setting.
func (e Entry) DecodeChoice(into setting.Chooser, shared Node, values Values) (Node, error) {
	settings, given, err := e.Choose(into, values)
	if err != nil {
		return Node{}, err
	}
	if _, err := shared.Entries(); err != nil {
		return Node{}, err
	}
	if shared.Given() {
		given = given.Over(shared.Only(Keys(settings)...))
	}
	return given, given.Decode(settings, values)
}

func kindNames(family setting.Chooser) []string {
	var names []string
	for _, kind := range family.Kinds() {
		names = append(names, kind.Name)
	}
	return names
}
