package schema

import (
	"fmt"
	"reflect"

	"github.com/roadrunner/roadrunner/internal/setting"
)

// A family is the kinds that can fill one place, such as the samplers.
type family struct {
	name  string
	kinds []kind
}

type kind struct {
	name     string
	settings *Schema
}

func (d *Describer) family(name string, kinds []setting.Kind) *family {
	for _, f := range d.families {
		if f.name == name {
			return f
		}
	}
	f := &family{name: name}
	d.families = append(d.families, f)
	for _, k := range kinds {
		settings := d.structure(reflect.ValueOf(k.Defaults()).Elem())
		settings.Description = k.Summary
		settings.Properties["kind"] = ofType("string")
		f.kinds = append(f.kinds, kind{k.Name, settings})
	}
	return f
}

// Entries describes a map from names to kinds with their settings, where a kind
// defaults to its name. A list of kinds fits too.
func (d *Describer) Entries(name string, kinds []setting.Kind) *Schema {
	f := d.family(name, kinds)
	s := &Schema{Properties: map[string]*Schema{}, Others: f.choice(), Items: f.choice(), Phrase: "map: " + f.choice().Phrase}
	for _, k := range f.kinds {
		// A word is the name of a kind too, and passes "required" as any value but a map does.
		namesKind := &Schema{Type: []string{"object", "string"}, Required: []string{"kind"}}
		s.Properties[k.name] = &Schema{Description: k.settings.Description, If: namesKind, Then: f.choice(), Else: f.reference(k)}
	}
	return s
}

// Allow lets each of the kinds have a key, unless that is one of its own settings.
func (d *Describer) Allow(name string, kinds []setting.Kind, key string, value *Schema) {
	for _, k := range d.family(name, kinds).kinds {
		if k.settings.Properties[key] == nil {
			k.settings.Properties[key] = value
		}
	}
}

// Shared describes a map of the settings that any of the kinds has.
func (d *Describer) Shared(name string, kinds []setting.Kind) *Schema {
	f := d.family(name, kinds)
	s := &Schema{Type: []string{"object", "null"}, Properties: map[string]*Schema{}, Others: nothing, Phrase: "settings of any " + f.choice().Phrase}
	for _, k := range f.kinds {
		for _, key := range k.settings.keys {
			s.Properties[key] = k.settings.Properties[key]
		}
	}
	return s
}

// choice describes one of the kinds. It wraps the reference, beside which draft 7 ignores a description.
func (f *family) choice() *Schema {
	return &Schema{AllOf: []*Schema{{Ref: "#/definitions/" + f.name}}, Phrase: fmt.Sprintf("[%s](#%[1]s-kinds)", f.name)}
}

func (f *family) reference(k kind) *Schema {
	return &Schema{Ref: "#/definitions/" + f.name + "." + k.name}
}

// byKindKey describes the name of a kind, or a map whose key "kind" says which settings follow.
func (f *family) byKindKey() *Schema {
	names := &Schema{}
	settings := &Schema{Type: []string{"object"}, Required: []string{"kind"}, Properties: map[string]*Schema{"kind": names}}
	for _, k := range f.kinds {
		names.Enum = append(names.Enum, k.name)
		isKind := &Schema{Required: []string{"kind"}, Properties: map[string]*Schema{"kind": {Enum: []string{k.name}}}}
		settings.AllOf = append(settings.AllOf, &Schema{If: isKind, Then: f.reference(k)})
	}
	return &Schema{If: ofType("string"), Then: names, Else: settings}
}
