// Package grouping gathers items by a key, in the order in which the keys first appear.
package grouping

// A Group holds the items that share a key.
type Group[K comparable, T any] struct {
	Key   K
	Items []T
}

// By gathers items by key.
func By[K comparable, T any](items []T, key func(T) K) []Group[K, T] {
	var groups []Group[K, T]
	index := map[K]int{}
	for _, item := range items {
		k := key(item)
		i, seen := index[k]
		if !seen {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, Group[K, T]{Key: k})
		}
		groups[i].Items = append(groups[i].Items, item)
	}
	return groups
}

// Distinct returns the items' keys, each once.
func Distinct[K comparable, T any](items []T, key func(T) K) []K {
	var keys []K
	seen := map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			seen[k] = true
			keys = append(keys, k)
		}
	}
	return keys
}
