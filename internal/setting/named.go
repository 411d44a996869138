package setting

// Named is a map from names to T that keeps the order in which it was written.
type Named[T any] []NamedValue[T]

// A NamedValue is one entry of a [Named].
type NamedValue[T any] struct {
	Name  string `json:"name"`
	Value T      `json:"value"`
}

// A Namer is a *Named of any type, as a decoder sees it.
type Namer interface {
	// Add appends an entry and returns a pointer to its zero value.
	Add(name string) (value any)
}

// Add implements Namer.
func (n *Named[T]) Add(name string) any {
	*n = append(*n, NamedValue[T]{Name: name})
	return &(*n)[len(*n)-1].Value
}

// Lookup returns the value of a name.
func (n Named[T]) Lookup(name string) (value T, found bool) {
	for _, entry := range n {
		if entry.Name == name {
			return entry.Value, true
		}
	}
	return value, false
}

// Names lists the names.
func (n Named[T]) Names() []string {
	names := make([]string, len(n))
	for i, entry := range n {
		names[i] = entry.Name
	}
	return names
}
