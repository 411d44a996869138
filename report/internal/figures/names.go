package figures

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/roadrunner/roadrunner/internal/sheet"
)

func widthOf(words string, size vg.Length) vg.Length {
	return lettering(size, text.XLeft, text.YCenter).Width(words)
}

// short keeps a user's text to one line of at most this width.
func short(name string, size, width vg.Length) string { return fitted([]string{name}, size, width)[0] }

// fitted shortens names to a width. It keeps the place where each differs
// from its nearest, and numbers those that would still read the same.
func fitted(names []string, size, width vg.Length) []string {
	whole, shown := make([][]rune, len(names)), make([]string, len(names))
	for i, name := range names {
		whole[i] = []rune(sheet.Printable(name))
	}
	for i, name := range whole {
		differs := 0
		for _, other := range whole {
			if shared := sharedStart(name, other); !slices.Equal(name, other) {
				differs = max(differs, shared)
			}
		}
		if shown[i] = cut(name, differs, size, width); slices.Contains(shown[:i], shown[i]) && shown[i] != string(name) {
			if same := slices.Index(names, names[i]); same < i {
				shown[i] = shown[same]
			} else {
				number := fmt.Sprintf(" (%d)", i+1)
				shown[i] = cut(name, differs, size, width-widthOf(number, size)) + number
			}
		}
	}
	return shown
}

func sharedStart(a, b []rune) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

// cut keeps the start of a name, and what lies around the given place.
func cut(name []rune, place int, size, width vg.Length) string {
	// No letter is narrower than a fifth of the type's size.
	n := min(len(name), int(5*width/size))
	for n > 4 && widthOf(window(name, place, n), size) > width {
		n--
	}
	return window(name, place, max(n, 4))
}

// window spells a name in n characters.
func window(name []rune, place, n int) string {
	head := n / 3
	tail := n - head - 1
	switch from := place - tail/2; {
	case len(name) <= n:
		return string(name)
	case place < n-4 || from <= head:
		return string(name[:n-1]) + "…"
	case from+tail >= len(name):
		return string(name[:head]) + "…" + string(name[len(name)-tail:])
	default:
		return string(name[:head]) + "…" + string(name[from:from+tail-1]) + "…"
	}
}
