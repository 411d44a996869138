package expression

import (
	"math"
	"strconv"
	"strings"
)

// A Value is what an expression gives: a [Number], a [Text] or a [List].
type Value interface {
	// String formats the value for labels and messages.
	String() string
	isValue()
}

// A Number is a double. A truth value is 1 or 0.
type Number float64

// A Text is a word such as a case's label.
type Text string

// A List is a sequence of values.
type List struct {
	Items []Value
	// Padded says that zeros follow the items, as many as are needed.
	Padded bool
}

func (Number) isValue() {}
func (Text) isValue()   {}
func (List) isValue()   {}

// String gives the shortest digits that read back as x, with an exponent only
// where the number would be unwieldy without.
func (x Number) String() string {
	if size := math.Abs(float64(x)); size != 0 && (size < 1e-6 || size >= 1e15) {
		return strconv.FormatFloat(float64(x), 'g', -1, 64)
	}
	return strconv.FormatFloat(float64(x), 'f', -1, 64)
}

func (t Text) String() string { return string(t) }

func (l List) String() string {
	items := make([]string, len(l.Items))
	for i, item := range l.Items {
		items[i] = item.String()
	}
	list := "[" + strings.Join(items, ", ") + "]"
	if l.Padded {
		return "pad(" + list + ")"
	}
	return list
}

// Truth is 1 if b is true and 0 if not.
func Truth(b bool) Number {
	if b {
		return 1
	}
	return 0
}

// A Binding gives a name to a value.
type Binding struct {
	Name  string
	Value Value
}

// Scope holds the names that an expression may use, in the order they were given.
type Scope []Binding

// Lookup returns the value of a name, or nil.
func (s Scope) Lookup(name string) Value {
	for _, b := range s {
		if b.Name == name {
			return b.Value
		}
	}
	return nil
}

// Names lists the names.
func (s Scope) Names() []string {
	names := make([]string, len(s))
	for i, b := range s {
		names[i] = b.Name
	}
	return names
}

// String is a label such as "d=2,m=0.5".
func (s Scope) String() string {
	pairs := make([]string, len(s))
	for i, b := range s {
		pairs[i] = b.Name + "=" + b.Value.String()
	}
	return strings.Join(pairs, ",")
}
