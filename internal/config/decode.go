package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/spelling"
)

// A Decoder is a type that reads itself, usually because it has several spellings.
type Decoder interface {
	DecodeConfig(node Node, values Values) error
}

// Decode fills what into points at, by the tags that package setting
// describes. Settings that are left out keep the values they have. Any number
// may be an expression in the case's values. The error is an [*Error].
func (n Node) Decode(into any, values Values) error {
	return n.decode(reflect.ValueOf(into).Elem(), unlimited, values)
}

func (n Node) decode(v reflect.Value, limits Limits, values Values) (err error) {
	if !n.Given() && v.Kind() != reflect.Struct {
		return nil
	}
	switch into := v.Addr().Interface().(type) {
	case *Node:
		*into = n
	case Decoder:
		err = n.Locate(into.DecodeConfig(n, values))
	case *setting.Vector:
		*into, err = n.vector(values)
	case *setting.Covariance:
		*into, err = n.covariance(values)
	case *setting.File:
		*into, err = n.file(values)
	case setting.Chooser:
		_, err = Entry{Value: n}.DecodeChoice(into, Node{}, values)
	case setting.Namer:
		v.SetZero()
		err = n.decodeNamed(into, limits, values)
	default:
		err = n.decodePlain(v, limits, values)
	}
	return err
}

func (n Node) decodePlain(v reflect.Value, limits Limits, values Values) error {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		// The old value may be a default that others share.
		fresh := reflect.New(v.Type().Elem())
		if !v.IsNil() {
			fresh.Elem().Set(v.Elem())
		}
		v.Set(fresh)
		return n.decode(v.Elem(), limits, values)
	case kind == reflect.Struct:
		return n.decodeStruct(v, values)
	case kind == reflect.Slice:
		return n.decodeSlice(v, limits, values)
	case kind == reflect.Map:
		return n.decodeMap(v, values)
	case kind == reflect.String:
		return n.decodeString(v, limits.OneOf, values)
	case kind == reflect.Bool:
		truth, err := n.truth(values)
		v.SetBool(truth)
		return err
	case v.CanFloat() || v.CanInt() || v.CanUint():
		return n.decodeNumber(v, limits, values)
	default:
		panic(fmt.Sprintf("a setting cannot have the type %v", v.Type()))
	}
}

func (n Node) decodeStruct(v reflect.Value, values Values) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	fields := Fields(v.Type())
	for _, e := range entries {
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == e.Key })
		if i < 0 {
			return e.unknown(keysOf(fields))
		}
		if !e.Value.Given() {
			continue
		}
		if err := e.Value.decode(v.FieldByIndex(fields[i].Index), fields[i].Limits, values); err != nil {
			return err
		}
	}
	for _, f := range fields {
		if f.Required && !n.Get(f.Key).Given() {
			return inEveryCase(n.Errorf("%s lacks the key %q; add it. %s", n.name(), f.Key, f.Help))
		}
	}
	return nil
}

func (n Node) decodeSlice(v reflect.Value, limits Limits, values Values) error {
	items, err := n.Items()
	if err != nil {
		return err
	}
	if err := n.checkLength(len(items), limits); err != nil {
		return err
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	each := Limits{unlimited.Min, unlimited.Max, limits.OneOf}
	for i, item := range items {
		if !item.Given() {
			return item.Errorf("item %d of %s is null; give a value or remove the item", i+1, n.name())
		}
		if err := item.decode(v.Index(i), each, values); err != nil {
			return err
		}
	}
	return nil
}

func (n Node) checkLength(length int, limits Limits) error {
	if limit := limits.violated(float64(length)); limit != "" {
		return n.Errorf("%s has %d entries; give %s", n.name(), length, limit)
	}
	return nil
}

func (n Node) decodeNamed(into setting.Namer, limits Limits, values Values) error {
	entries, err := n.Entries()
	if err != nil {
		return err
	}
	for _, e := range entries {
		if err := e.Value.Decode(into.Add(e.Key), values); err != nil {
			return err
		}
	}
	return n.checkLength(len(entries), limits)
}

func (n Node) decodeMap(v reflect.Value, values Values) error {
	entries, err := n.Entries()
	v.Set(reflect.MakeMap(v.Type()))
	for _, e := range entries {
		item := reflect.New(v.Type().Elem())
		if err := e.Value.Decode(item.Interface(), values); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(e.Key).Convert(v.Type().Key()), item.Elem())
	}
	return err
}

func (n Node) decodeString(v reflect.Value, oneOf []string, values Values) error {
	word, err := n.word(values)
	if err != nil {
		return err
	}
	if len(oneOf) > 0 && !slices.Contains(oneOf, word) {
		return n.Errorf("%s cannot be %q; %s", n.name(), word, spelling.Hint(word, oneOf))
	}
	v.SetString(word)
	return nil
}

func (n Node) decodeNumber(v reflect.Value, limits Limits, values Values) error {
	var x float64
	// A seed may have more digits than a double holds.
	if exact, err := strconv.ParseUint(n.Text(), 10, 64); v.CanUint() && err == nil {
		v.SetUint(exact)
		x = float64(exact)
	} else if v.CanFloat() {
		if x, err = n.number(values, "a number"); err != nil {
			return err
		}
		v.SetFloat(x)
	} else {
		i, err := n.whole(values)
		if err != nil {
			return err
		}
		x = float64(i)
		v.Set(reflect.ValueOf(i).Convert(v.Type()))
	}
	if v.CanUint() {
		limits.Min = max(limits.Min, 0)
	}
	if limit := limits.violated(x); limit != "" {
		return n.refuse(expression.Number(x), limit, values)
	}
	return nil
}
