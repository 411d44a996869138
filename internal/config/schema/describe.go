package schema

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"

	"github.com/roadrunner/roadrunner/internal/config"
	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// A Describer derives schemas from settings structs, and collects the families
// of kinds that it meets.
type Describer struct {
	// Shapes describes, by key, settings whose types do not tell their whole shape.
	// Any value fits a [config.Node] or a [config.Decoder] that it lacks.
	Shapes   map[string]func() *Schema
	families []*family
}

// Root describes a whole file, whose defaults are in the struct that settings points at.
func (d *Describer) Root(settings any) *Schema {
	root := d.structure(reflect.ValueOf(settings).Elem())
	root.Dialect, root.Definitions = "http://json-schema.org/draft-07/schema#", map[string]*Schema{}
	for _, f := range d.families {
		root.Definitions[f.name] = f.byKindKey()
		for _, k := range f.kinds {
			root.Definitions[f.name+"."+k.name] = k.settings
		}
	}
	return root
}

func (d *Describer) structure(defaults reflect.Value) *Schema {
	s := &Schema{Type: []string{"object", "null"}, Properties: map[string]*Schema{}, Others: nothing, Phrase: "settings"}
	for _, f := range config.Fields(defaults.Type()) {
		value := defaults.FieldByIndex(f.Index)
		property := d.value(f.Key, value, f.Limits)
		property.Description = f.Help
		if f.Required {
			s.Required = append(s.Required, f.Key)
		} else {
			property.Default = defaultOf(value)
		}
		s.Properties[f.Key], s.keys = property, append(s.keys, f.Key)
	}
	return s
}

// defaultOf spells a default that a user could write. A zero stands for "left
// out" too often to be shown as one.
func defaultOf(v reflect.Value) json.RawMessage {
	scalar := v.CanInt() || v.CanUint() || v.CanFloat() || v.Kind() == reflect.String || v.Kind() == reflect.Bool
	if !scalar || v.IsZero() {
		return nil
	}
	if v.Kind() == reflect.Float64 {
		v = reflect.ValueOf(v.Float())
	}
	spelt, _ := json.Marshal(v.Interface()) // An infinite default is not shown.
	return spelt
}

func (d *Describer) value(key string, v reflect.Value, limits config.Limits) *Schema {
	if shape := d.Shapes[key]; shape != nil {
		return shape()
	}
	switch typed := reflect.New(v.Type()).Interface().(type) {
	case *config.Node, config.Decoder:
		return &Schema{Phrase: "several forms"}
	case *setting.Vector:
		return &Schema{Type: []string{"number", "string", "array"}, Items: ofType("number", "string"), Phrase: "vector"}
	case *setting.Covariance:
		return &Schema{Type: []string{"number", "string", "array"}, Items: ofType("number", "string", "array"), Phrase: "covariance"}
	case *setting.File:
		return &Schema{Type: []string{"string"}, Phrase: "path"}
	case setting.Chooser:
		name := strings.ToLower(v.FieldByName("Settings").Type().Name())
		return d.family(name, typed.Kinds()).choice()
	case setting.Namer:
		return MapOf(d.item(key, reflect.TypeOf(typed.Add("")).Elem(), nil))
	default:
		return d.plain(key, v, limits)
	}
}

// item describes the values in a list or a map.
func (d *Describer) item(key string, t reflect.Type, oneOf []string) *Schema {
	return d.value(key, reflect.Zero(t), config.Limits{Min: math.Inf(-1), Max: math.Inf(1), OneOf: oneOf})
}

// plain allows a string wherever an expression may stand.
func (d *Describer) plain(key string, v reflect.Value, limits config.Limits) *Schema {
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v = reflect.New(v.Type().Elem())
		}
		return d.value(key, v.Elem(), limits)
	case reflect.Struct:
		return d.structure(v)
	case reflect.Slice:
		list := ListOf(d.item(key, v.Type().Elem(), limits.OneOf))
		list.MinItems, list.MaxItems = finite(limits.Min), finite(limits.Max)
		return list
	case reflect.Map:
		return MapOf(d.item(key, v.Type().Elem(), nil))
	case reflect.String:
		return Word(limits.OneOf...)
	case reflect.Bool:
		return &Schema{Type: []string{"boolean", "string"}, Phrase: "true or false"}
	case reflect.Float32, reflect.Float64:
		return number("number", "number", limits)
	default:
		return number("integer", "whole number", limits)
	}
}

func number(jsonType, phrase string, limits config.Limits) *Schema {
	s := &Schema{Type: []string{jsonType, "string"}, Minimum: finite(limits.Min), Maximum: finite(limits.Max), Phrase: phrase}
	if s.Minimum != nil {
		s.Phrase += " from " + expression.Number(limits.Min).String()
	}
	if s.Maximum != nil {
		s.Phrase += " up to " + expression.Number(limits.Max).String()
	}
	return s
}

func finite(x float64) *float64 {
	if math.IsInf(x, 0) {
		return nil
	}
	return &x
}
