// Package spelling finds the name that a user probably meant.
package spelling

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxListed is the most names that a hint spells out.
const maxListed = 24

// Hint ends a message about an unknown word: with the nearest valid word if
// one is close, and otherwise with all of them.
func Hint(word string, valid []string) string {
	switch nearest, found := Nearest(word, valid); {
	case found:
		return fmt.Sprintf("did you mean %q?", nearest)
	case len(valid) == 0:
		return "there is none to choose from"
	case len(valid) > maxListed:
		return "choose one of " + strings.Join(valid[:maxListed], ", ") + ", ..."
	default:
		return "choose one of " + strings.Join(valid, ", ")
	}
}

// Nearest returns the valid word that is the fewest edits from word, ignoring
// letter case, if about two thirds of the word survive those edits.
func Nearest(word string, valid []string) (nearest string, found bool) {
	length := utf8.RuneCountInString(word)
	limit := (length + 1) / 3
	for _, candidate := range valid {
		// The difference in length is a lower bound that spares long words the quadratic distance.
		if difference := length - utf8.RuneCountInString(candidate); max(difference, -difference) > limit {
			continue
		}
		if edits := distance(strings.ToLower(word), strings.ToLower(candidate)); edits <= limit {
			nearest, found, limit = candidate, true, edits-1
		}
	}
	return nearest, found
}

// distance counts the edits from a to b. Two swapped letters are one slip, not two.
func distance(a, b string) int {
	edits := levenshtein.ComputeDistance(a, b)
	if edits == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return edits
}
