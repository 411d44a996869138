package config

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// Only returns the map with no keys but these. Any other node is returned as it is.
func (n Node) Only(keys ...string) Node {
	return n.drop(func(e Entry) bool { return !slices.Contains(keys, e.Key) })
}

// Without returns the map without these keys. Any other node is returned as it is.
func (n Node) Without(keys ...string) Node {
	return n.drop(func(e Entry) bool { return slices.Contains(keys, e.Key) })
}

func (n Node) drop(unwanted func(Entry) bool) Node {
	if !slices.ContainsFunc(n.entries(), unwanted) {
		return n
	}
	return n.withEntries(slices.DeleteFunc(slices.Clone(n.entries()), unwanted))
}

// Over returns the map with the entries of base that it lacks. Each entry keeps
// its position, so an error points at the layer that gave the setting.
func (n Node) Over(base Node) Node {
	switch {
	case n.IsScalar() || n.IsList() || len(base.entries()) == 0:
		return n
	case n.value == nil:
		return base
	default:
		return n.withEntries(override(base.entries(), n.entries()))
	}
}

// override returns base with the entries of own in place of, or after, its own.
func override(base, own []Entry) []Entry {
	entries := slices.Grow(slices.Clone(base), len(own))
	index := make(map[string]int, len(base))
	for i, e := range base {
		index[e.Key] = i
	}
	for _, e := range own {
		if i, found := index[e.Key]; found {
			entries[i] = e
		} else {
			entries = append(entries, e)
		}
	}
	return entries
}

func (n Node) withEntries(entries []Entry) Node {
	return Node{&tree{position: n.value.position, shape: mapping, flow: n.value.flow, entries: entries}, n.key, n.inList}
}

// Set returns a copy of the node with value at the end of path, which leads
// through keys and through list positions counted from 1. Missing maps are
// made, and null removes what is there. Whatever shared a piece of the old node
// through an alias keeps it.
func (n Node) Set(path []string, value Node) (Node, error) {
	switch {
	case len(path) == 0:
		return value, nil
	case n.isNames() && isName(path[0]):
		n = n.namesAsMap()
	case n.IsList():
		return n.setItem(path, value)
	case n.IsScalar():
		return Node{}, value.Errorf("%s is %q, so it has no %q; set it as a whole", n.name(), n.Text(), path[0])
	case n.value == nil:
		n.value = &tree{position: value.value.position}
	}
	old := n.Get(path[0])
	if old.value == nil && !value.Given() {
		return Node{}, value.Errorf("there is no %q to remove; %s", path[0], spelling.Hint(path[0], n.Keys()))
	}
	child, err := old.Set(path[1:], value)
	if err != nil {
		return Node{}, err
	}
	if !child.Given() {
		return n.Without(path[0]), nil
	}
	key := old.key
	if key == nil || len(path) == 1 {
		key = &tree{position: value.value.position, shape: scalar, text: path[0]}
	}
	return n.withEntries(override(n.entries(), []Entry{newEntry(key, child.value)})), nil
}

func (n Node) setItem(path []string, value Node) (Node, error) {
	old, found := n.item(path[0])
	if !found {
		return Node{}, value.Errorf("%s is a list, so it has no %q; give a position from 1 to %d, or set it as a whole", n.name(), path[0], len(n.value.items))
	}
	child, err := old.Set(path[1:], value)
	if err != nil {
		return Node{}, err
	}
	i, _ := strconv.Atoi(path[0])
	items := slices.Clone(n.value.items)
	if items[i-1] = child.value; !child.Given() {
		items = slices.Delete(items, i-1, i)
	}
	return Node{&tree{position: n.value.position, shape: list, flow: n.value.flow, items: items}, n.key, n.inList}, nil
}

// isNames reports whether the node is a list of names, such as [am, rwm],
// which is short for a map from those names to no settings.
func (n Node) isNames() bool {
	return n.IsList() && !slices.ContainsFunc(n.value.items, func(item *tree) bool { return !isName(item.text) })
}

var isName = regexp.MustCompile(`^\pL[\pL\pN_]*$`).MatchString

func (n Node) namesAsMap() Node {
	entries := make([]Entry, len(n.value.items))
	for i, name := range n.value.items {
		entries[i] = newEntry(name, &tree{position: name.position, shape: blank})
	}
	return n.withEntries(entries)
}

// item returns the item of a list at a position counted from 1.
func (n Node) item(position string) (Node, bool) {
	i, err := strconv.Atoi(position)
	if err != nil || !n.IsList() || i < 1 || i > len(n.value.items) {
		return Node{}, false
	}
	return Node{n.value.items[i-1], n.key, true}, true
}

func newEntry(key, value *tree) Entry {
	return Entry{Key: key.text, KeyNode: Node{value: key}, Value: Node{value: value, key: key}}
}

// WithNumber returns a scalar that holds x, and that errors place where the node is.
func (n Node) WithNumber(x float64) Node {
	return Node{&tree{position: n.value.position, shape: scalar, text: expression.Number(x).String()}, n.key, n.inList}
}
