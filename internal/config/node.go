// Package config reads experiment files: YAML whose every piece knows its
// position, decoded strictly into the settings structs of package setting.
package config

import (
	"slices"
	"sync"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// A Node is a piece of an experiment that is not yet decoded, with anchors and
// merges resolved. It never changes. The zero Node is one that was not given.
type Node struct {
	value *tree
	// key is the key under which the value was reached. An item of a list has the list's.
	key    *tree
	inList bool
}

// An Entry is one key of a map, with its value.
type Entry struct {
	Key            string
	KeyNode, Value Node
}

type shape uint8

const (
	absent shape = iota
	blank        // nothing after the colon
	null         // null or ~, which asks for the default
	scalar
	list
	mapping
)

// A tree is a YAML value. Aliases share one tree.
type tree struct {
	position
	shape   shape
	text    string
	quoted  bool
	flow    bool
	items   []*tree
	entries []Entry

	// A scalar is parsed once, however many cases evaluate it.
	parse      sync.Once
	constant   expression.Value
	expression *expression.Expression
	invalid    error
}

func (n Node) shape() shape {
	if n.value == nil {
		return absent
	}
	return n.value.shape
}

// Given reports whether the node was written at all, and not as null.
func (n Node) Given() bool { return n.shape() != absent && n.shape() != null }

// IsMap reports whether the node is a map.
func (n Node) IsMap() bool { return n.shape() == mapping }

// IsList reports whether the node is a list.
func (n Node) IsList() bool { return n.shape() == list }

// IsScalar reports whether the node is a single word, number or expression.
func (n Node) IsScalar() bool { return n.shape() == scalar }

// IsQuoted reports whether the node is a scalar in quotes, which is always text.
func (n Node) IsQuoted() bool { return n.IsScalar() && n.value.quoted }

// Text returns a scalar as it was written, and "" for any other node.
func (n Node) Text() string {
	if !n.IsScalar() {
		return ""
	}
	return n.value.text
}

// Entries returns the entries of a map in the file's order. A node with no
// value has none. The caller must not change them.
func (n Node) Entries() ([]Entry, error) {
	if n.IsScalar() || n.IsList() {
		return nil, n.mismatch("a map of keys and values")
	}
	return n.entries(), nil
}

func (n Node) entries() []Entry {
	if n.value == nil {
		return nil
	}
	return n.value.entries
}

// Items returns the items of a list. A scalar counts as a list of one, and a
// node with no value has no items.
func (n Node) Items() ([]Node, error) {
	switch n.shape() {
	case mapping:
		return nil, n.mismatch("a list")
	case scalar:
		return []Node{n}, nil
	case list:
		items := make([]Node, len(n.value.items))
		for i, item := range n.value.items {
			items[i] = Node{item, n.key, true}
		}
		return items, nil
	default:
		return nil, nil
	}
}

// Get returns the value of a map's key, or the zero Node.
func (n Node) Get(key string) Node {
	for _, e := range n.entries() {
		if e.Key == key {
			return e.Value
		}
	}
	return Node{}
}

// Keys lists the keys of a map in the file's order.
func (n Node) Keys() []string {
	keys := make([]string, len(n.entries()))
	for i, e := range n.entries() {
		keys[i] = e.Key
	}
	return keys
}

// CheckKeys returns an error unless the node is a map with only valid keys.
func (n Node) CheckKeys(valid []string) error {
	entries, err := n.Entries()
	for _, e := range entries {
		if !slices.Contains(valid, e.Key) {
			return e.unknown(valid)
		}
	}
	return err
}

func (e Entry) unknown(valid []string) error {
	advice := "nothing can be set here, so remove it"
	if len(valid) > 0 {
		advice = spelling.Hint(e.Key, valid)
	}
	return inEveryCase(e.KeyNode.Errorf("unknown key %q; %s", e.Key, advice))
}
