package report

import (
	"fmt"
	"slices"
	"strings"
)

// keepFirst keeps the n items of the lowest rank, in their order. It ranks each item once, in order.
func keepFirst[T any](items []T, n int, rank func(T) int) []T {
	if len(items) <= n {
		return items
	}
	order, ranks := make([]int, len(items)), make([]int, len(items))
	for i, item := range items {
		order[i], ranks[i] = i, rank(item)
	}
	slices.SortStableFunc(order, func(a, b int) int { return ranks[a] - ranks[b] })
	kept := make([]T, n)
	for at, i := range slices.Sorted(slices.Values(order[:n])) {
		kept[at] = items[i]
	}
	return kept
}

// rankIf is the rank if the condition holds, and else 0.
func rankIf(condition bool, rank int) int {
	if condition {
		return rank
	}
	return 0
}

const howToSeeAll = "runner show takes --rows, --variables and --where, and --format csv prints them all."

func cutNote(shown, all int) string {
	return fmt.Sprintf("Only %d of %d rows are shown; %s", shown, all, howToSeeAll)
}

// someOf lists the first n names, and counts the rest.
func someOf(names []string, n int) string {
	if len(names) > n {
		return fmt.Sprintf("%s; and %d more", strings.Join(names[:n], "; "), len(names)-n)
	}
	return strings.Join(names, "; ")
}
