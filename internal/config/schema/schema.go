// Package schema describes settings structs to editors, as a JSON Schema, and
// to people, as Markdown. It reads the tags that package config decodes by.
package schema

import (
	"encoding/json"
	"strings"
)

// A Schema is the part of JSON Schema, draft 7, that settings need.
type Schema struct {
	Dialect     string          `json:"$schema,omitempty"`
	Ref         string          `json:"$ref,omitempty"`
	Description string          `json:"description,omitempty"`
	Type        []string        `json:"type,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`

	Minimum  *float64 `json:"minimum,omitempty"`
	Maximum  *float64 `json:"maximum,omitempty"`
	MinItems *float64 `json:"minItems,omitempty"`
	MaxItems *float64 `json:"maxItems,omitempty"`
	Items    *Schema  `json:"items,omitempty"`

	Required   []string           `json:"required,omitempty"`
	Properties map[string]*Schema `json:"properties,omitempty"`
	// Others describes the values of the keys that Properties lacks.
	Others *Schema `json:"additionalProperties,omitempty"`

	AllOf []*Schema `json:"allOf,omitempty"`
	AnyOf []*Schema `json:"anyOf,omitempty"`
	If    *Schema   `json:"if,omitempty"`
	Then  *Schema   `json:"then,omitempty"`
	Else  *Schema   `json:"else,omitempty"`

	Definitions map[string]*Schema `json:"definitions,omitempty"`

	// Phrase says in Markdown what is due, such as "list of words".
	Phrase string `json:"-"`
	// keys lists Properties in the order of their struct.
	keys []string
}

// nothing is the schema that no value fits.
var nothing = &Schema{}

// MarshalJSON implements [json.Marshaler].
func (s *Schema) MarshalJSON() ([]byte, error) {
	if s == nothing {
		return []byte("false"), nil
	}
	type plain Schema
	return json.Marshal((*plain)(s))
}

func ofType(types ...string) *Schema { return &Schema{Type: types} }

// ListOf describes a list. A single word or number counts as a list of one.
func ListOf(item *Schema) *Schema {
	return &Schema{If: ofType("array"), Then: &Schema{Items: item}, Else: item, Phrase: "list: " + item.Phrase}
}

// MapOf describes a map from names of the user's choice to values.
func MapOf(value *Schema) *Schema {
	return &Schema{Type: []string{"object", "null"}, Others: value, Phrase: "map: " + value.Phrase}
}

// Word describes one of the given words, or any text if none is given.
func Word(oneOf ...string) *Schema {
	if len(oneOf) == 0 {
		return &Schema{Type: []string{"string", "number", "boolean"}, Phrase: "text"}
	}
	// The name of a case's text may stand for the word, so editors offer the words but allow others.
	return &Schema{AnyOf: []*Schema{{Enum: oneOf}, ofType("string")}, Phrase: "`" + strings.Join(oneOf, "`, `") + "`"}
}
