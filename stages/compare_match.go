package stages

import (
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results/column"
)

// match returns the references of an average's series. If the file has no
// iterations, they are for the last.
func (r *references) match(a *average) (matches []match) {
	first := a.size() - len(a.Quantities)
	if _, err := r.file.Column(string(column.Iteration)); err == nil {
		first = 0
	}
	texts := make([]string, len(r.keys))
	for i := first; i < a.size(); i++ {
		for j, k := range r.keys {
			texts[j] = k.of(a.Key, a.series(i))
		}
		if row, found := r.byKey[r.join(texts)]; found {
			matches, r.settled[row] = append(matches, match{i, r.rows[row]}), true
		}
	}
	return matches
}

// notes tells of the rows and columns that went unused.
func (r *references) notes() (notes []string) {
	if first := slices.Index(r.settled, false); first >= 0 {
		unmatched := len(slices.DeleteFunc(slices.Clone(r.settled), func(settled bool) bool { return settled }))
		notes = append(notes, r.mean.Errorf(first, "%d of the %d reference rows match no result and are not compared; this is the first, %s", unmatched, len(r.rows), r.describe(first)).Error())
	}
	if ignored := r.ignored(": no key is named "); ignored != "" {
		notes = append(notes, string(r.path)+ignored+", so the comparison ignores that")
	}
	return notes
}

func (r *references) describe(row int) string {
	var pairs []string
	for _, k := range r.keys {
		pairs = append(pairs, k.Name+"="+k.Text(row))
	}
	return strings.Join(pairs, ", ")
}

// ignored lists the columns that mean nothing after lead, or is empty if there are none.
func (r *references) ignored(lead string) string {
	var names []string
	for _, c := range r.file.Columns {
		if !slices.Contains(r.used, c) && aggregateColumns(true).Index(c.Name) < 0 {
			names = append(names, fmt.Sprintf("%q", c.Name))
		}
	}
	if names == nil {
		return ""
	}
	return lead + strings.Join(names, " or ")
}
