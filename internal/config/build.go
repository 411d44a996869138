package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A builder turns the YAML library's nodes into trees. It resolves aliases and
// merges, and makes the checks that the library skips for its nodes.
type builder struct {
	source   *Source
	anchored map[*yaml.Node]anchored
	// values counts the values so far as if each alias were written out.
	values, depth int
}

type anchored struct {
	tree   *tree
	values int
}

func (b *builder) build(node *yaml.Node, inFlow bool) (*tree, error) {
	at := position{b.source, node.Line, node.Column}
	before := b.values
	b.values++
	b.depth++
	defer func() { b.depth-- }()
	switch {
	case b.depth > maxDepth:
		return nil, at.tooDeep()
	case node.Kind == yaml.AliasNode:
		return b.alias(node, at)
	case b.values > maxValues:
		return nil, at.errorf("the file has more than the limit of %d values; use a grid for many cases", maxValues)
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		return nil, at.errorf("YAML takes %s for a tag; %s", node.Tag, quoteAdvice)
	}
	t := &tree{position: at, flow: node.Style&yaml.FlowStyle != 0}
	var err error
	switch node.Kind {
	case yaml.MappingNode:
		err = b.mapping(t, node.Content)
	case yaml.SequenceNode:
		err = b.list(t, node.Content)
	default:
		err = t.setScalar(node, inFlow)
	}
	if node.Anchor != "" {
		b.anchored[node] = anchored{t, b.values - before}
	}
	return t, err
}

func (b *builder) alias(node *yaml.Node, at position) (*tree, error) {
	target, finished := b.anchored[node.Alias]
	if !finished {
		return nil, at.errorf("*%s is inside the value that it stands for; refer to a value further up", node.Value)
	}
	if b.values += target.values; b.values > maxValues {
		return nil, at.errorf("with its aliases written out, the file has more than the limit of %d values; use fewer aliases of aliases", maxValues)
	}
	return target.tree, nil
}

func (t *tree) setScalar(node *yaml.Node, inFlow bool) error {
	// A date is text, though it would also pass for a subtraction.
	t.shape, t.text, t.quoted = scalar, node.Value, node.Style != 0 || node.Tag == "!!timestamp"
	switch {
	case node.Tag == "!!null" && t.text == "":
		t.shape = blank
	case node.Tag == "!!null":
		t.shape = null
	case inFlow && !t.quoted && strings.Count(t.text, "(") > strings.Count(t.text, ")"):
		return t.errorf(`YAML ends this at the comma and reads only %q; put the whole expression in quotes, as in "min(a, b)"`, t.text)
	}
	return nil
}

func (b *builder) list(t *tree, content []*yaml.Node) (err error) {
	t.shape, t.items = list, make([]*tree, len(content))
	for i, item := range content {
		if t.items[i], err = b.build(item, t.flow); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) mapping(t *tree, content []*yaml.Node) error {
	t.shape = mapping
	var merged []Entry
	seen := map[string]int{}
	for pair := range slices.Chunk(content, 2) {
		key, err := b.build(pair[0], t.flow)
		if err != nil {
			return err
		}
		value, err := b.build(pair[1], t.flow)
		if err != nil {
			return err
		}
		if err := checkKey(key, value, seen); err != nil {
			return err
		}
		seen[key.text] = key.line
		if pair[0].Tag != "!!merge" {
			t.entries = append(t.entries, newEntry(key, value))
		} else if merged, err = merge(key, value); err != nil {
			return err
		}
	}
	if merged != nil {
		t.entries = override(merged, t.entries)
	}
	return nil
}

func checkKey(key, value *tree, seen map[string]int) error {
	line, repeated := seen[key.text]
	switch {
	case key.shape != scalar && key.shape != null:
		return key.errorf("a key must be a word; look for a doubled bracket or a stray colon")
	case repeated:
		return key.errorf("the key %q is already on line %d; remove one of the two", key.text, line)
	case !key.quoted && strings.Contains(key.text, "?"):
		return key.errorf("YAML takes the colon after %q for the end of a key; %s", key.text, quoteAdvice)
	case !key.quoted && value.shape == blank && strings.Trim(key.text, "0123456789") == "":
		return key.errorf("YAML ends a value at a comma, and takes %s for a key; write numbers like 1000.5", key.text)
	case !key.quoted && value.shape == blank && strings.ContainsAny(key.text, ":="):
		// The text is not repeated, since KEY=value may be a secret.
		return key.errorf("YAML takes this for a key with no value; write key: value, with a space after the colon")
	}
	return nil
}

// merge returns the entries that "<<: value" brings. Of several maps, the first to have a key wins.
func merge(key, value *tree) ([]Entry, error) {
	maps := []*tree{value}
	if value.shape == list {
		maps = value.items
	}
	var entries []Entry
	taken := map[string]bool{}
	for _, m := range maps {
		if m.shape != mapping {
			return nil, key.errorf("<< merges only maps; write <<: *name, where &name marks a map")
		}
		for _, e := range m.entries {
			if !taken[e.Key] {
				entries, taken[e.Key] = append(entries, e), true
			}
		}
	}
	return entries, nil
}

func (p position) tooDeep() error {
	return p.errorf("lists and maps are nested deeper than the limit of %d; look for a missing closing bracket", maxDepth)
}
