package setting

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// A Kind is one registered way to fill a Choice, such as the sampler "am".
type Kind struct {
	Name    string
	Summary string
	// Defaults returns a pointer to fresh settings.
	Defaults func() any
}

// families holds the kinds that implement each interface type, by name.
var families = map[reflect.Type]map[string]Kind{}

// Register adds a kind to the family of the interface T. The function defaults
// returns a pointer to fresh settings. Call it before any experiment is read.
func Register[T any](name, summary string, defaults func() T) {
	family := reflect.TypeFor[T]()
	if _, taken := families[family][name]; taken {
		panic(fmt.Sprintf("%v %q is registered twice", family, name))
	}
	if families[family] == nil {
		families[family] = map[string]Kind{}
	}
	families[family][name] = Kind{name, summary, func() any { return defaults() }}
}

// A Choice is one kind from the family of the interface T, with its settings.
type Choice[T any] struct {
	Kind     string `json:"kind"`
	Settings T      `json:"settings"`
}

// A Chooser is a *Choice of any family, as a decoder sees it.
type Chooser interface {
	// Kinds lists the family, sorted by name.
	Kinds() []Kind
	// Choose takes the named kind and returns a pointer to its default settings.
	Choose(kind string) (settings any, known bool)
}

// Kinds implements Chooser.
func (*Choice[T]) Kinds() []Kind {
	family := families[reflect.TypeFor[T]()]
	var kinds []Kind
	for _, name := range slices.Sorted(maps.Keys(family)) {
		kinds = append(kinds, family[name])
	}
	return kinds
}

// Choose implements Chooser.
func (c *Choice[T]) Choose(kind string) (any, bool) {
	k, known := families[reflect.TypeFor[T]()][kind]
	if !known {
		return nil, false
	}
	c.Kind, c.Settings = kind, k.Defaults().(T)
	return c.Settings, true
}

// IsZero reports whether no kind is chosen.
func (c *Choice[T]) IsZero() bool { return c.Kind == "" }

// UnmarshalJSON reads the settings into the type that the kind registered.
func (c *Choice[T]) UnmarshalJSON(data []byte) error {
	var raw struct {
		Kind     string
		Settings json.RawMessage
	}
	if err := json.Unmarshal(data, &raw); err != nil || raw.Kind == "" {
		return err
	}
	settings, known := c.Choose(raw.Kind)
	if !known {
		return fmt.Errorf("this program has no %v of kind %q", reflect.TypeFor[T](), raw.Kind)
	}
	return json.Unmarshal(raw.Settings, settings)
}
