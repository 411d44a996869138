package process

import (
	"encoding/json"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
)

// Options are settings that another process reads, as a JSON object.
type Options map[string]json.RawMessage

// DecodeConfig implements config.Decoder.
func (c *Options) DecodeConfig(node config.Node, values config.Values) error {
	entries, err := node.Entries()
	if err != nil {
		return err
	}
	*c = Options{}
	for _, e := range entries {
		if (*c)[e.Key], err = option(e.Value, values); err != nil {
			return err
		}
	}
	return nil
}

// option spells a node as JSON. A scalar is read as a case's value is, so it may use those.
func option(node config.Node, values config.Values) (json.RawMessage, error) {
	switch word := strings.ToLower(node.Text()); {
	case !node.Given():
		return json.RawMessage("null"), nil
	case node.IsMap():
		var inner Options
		if err := inner.DecodeConfig(node, values); err != nil {
			return nil, err
		}
		return json.Marshal(inner)
	case node.IsList():
		items, err := node.Items()
		list := make([]json.RawMessage, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			list[i], err = option(items[i], values)
		}
		if err != nil {
			return nil, err
		}
		return json.Marshal(list)
	case node.IsQuoted():
		return json.Marshal(node.Text())
	case word == "true" || word == "false":
		return json.RawMessage(word), nil
	case json.Valid([]byte(word)):
		// As it is written, 2.0 stays a float and a long integer keeps its digits.
		return json.RawMessage(word), nil
	case values.Lookup(node.Text()) != nil:
		return json.Marshal(values.Lookup(node.Text()))
	default:
		value, err := node.CaseValue(values)
		if err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}
}
