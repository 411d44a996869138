package config

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// A Field is one key of a settings struct, as its tags describe it.
type Field struct {
	Key, Help string
	Required  bool
	Limits
	// Index leads to the field through embedded structs.
	Index []int
	Type  reflect.Type
}

// Limits narrow the values of a type.
type Limits struct {
	// Min and Max bound a number or a list's length. They are infinite if not set.
	Min, Max float64
	// OneOf lists the words that a string may be.
	OneOf []string
}

var unlimited = Limits{Min: math.Inf(-1), Max: math.Inf(1)}

var fieldsByType sync.Map

// Fields describes the keys of a struct type. The caller must not change them.
func Fields(t reflect.Type) []Field {
	if fields, ok := fieldsByType.Load(t); ok {
		return fields.([]Field)
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if !f.IsExported() || key == "" || key == "-" {
			continue
		}
		fields = append(fields, Field{
			Key: key, Help: f.Tag.Get("help"), Required: f.Tag.Get("required") == "true",
			Limits: Limits{limit(f, "min", unlimited.Min), limit(f, "max", unlimited.Max), strings.Fields(f.Tag.Get("oneof"))},
			Index:  f.Index, Type: f.Type,
		})
	}
	fieldsByType.Store(t, fields)
	return fields
}

func limit(f reflect.StructField, tag string, otherwise float64) float64 {
	text, ok := f.Tag.Lookup(tag)
	if !ok {
		return otherwise
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic(fmt.Sprintf("the %s tag of the setting %s: %v", tag, f.Name, err))
	}
	return x
}

// Keys lists the keys of the settings struct that into points at.
func Keys(into any) []string { return keysOf(Fields(reflect.TypeOf(into).Elem())) }

func keysOf(fields []Field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.Key
	}
	return keys
}

// violated returns the limit that x breaks, in words, or "".
func (l Limits) violated(x float64) string {
	switch {
	case x < l.Min:
		return "at least " + strconv.FormatFloat(l.Min, 'f', -1, 64)
	case x > l.Max:
		return "at most " + strconv.FormatFloat(l.Max, 'f', -1, 64)
	default:
		return ""
	}
}
