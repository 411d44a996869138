// Package sheet lays out small tables of text for people to read: in a
// terminal, in Markdown or in LaTeX. Whatever a cell holds stays text.
package sheet

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// A Sheet is a titled table whose first columns label its rows.
type Sheet struct {
	Title string
	// Labels counts the columns that label the rows.
	Labels  int
	Columns []Column
	Rows    [][]Cell
	Notes   []string
	// Key says what the marks mean.
	Key map[Mark]string
}

// A Column has a name, a group that it shares with its neighbours, or both.
type Column struct {
	Group, Name string
	Style       Style
}

// A Style says what a column holds.
type Style string

// The styles.
const (
	Words   Style = "words"
	Numbers Style = "numbers"
	// Errors continues the column before it, as "± 0.2" continues "1.5".
	Errors Style = "errors"
)

// A Cell is one entry of a sheet.
type Cell struct {
	Text string
	// Strong marks what a reader should not miss.
	Strong bool
	Mark   Mark
}

// A Span is a run of columns under one heading.
type Span struct {
	Heading    string
	First, Len int
}

// Groups returns the runs of columns that share a group. A column without one stands alone.
func (s Sheet) Groups() []Span {
	var spans []Span
	for i, c := range s.Columns {
		if last := len(spans) - 1; last >= 0 && (c.Style == Errors || c.Group != "" && c.Group == spans[last].Heading) {
			spans[last].Len++
		} else {
			spans = append(spans, Span{c.Group, i, 1})
		}
	}
	return spans
}

// Names returns the columns' names, each spanning the errors that continue its column.
func (s Sheet) Names() []Span {
	var spans []Span
	for i, c := range s.Columns {
		if c.Style == Errors {
			spans[len(spans)-1].Len++
		} else {
			spans = append(spans, Span{c.Name, i, 1})
		}
	}
	return spans
}

// Header returns the rows of headings: the groups, if there are any, and the names.
func (s Sheet) Header() [][]Span {
	if slices.ContainsFunc(s.Columns, func(c Column) bool { return c.Group != "" }) {
		return [][]Span{s.Groups(), s.Names()}
	}
	return [][]Span{s.Names()}
}

// Fold splits sheets between their groups into sheets of at most the given width
// in characters, where one group allows it. Each repeats the labels.
func Fold(sheets []Sheet, width int) []Sheet {
	var folded []Sheet
	for _, s := range sheets {
		folded = append(folded, s.fold(width)...)
	}
	return folded
}

func (s Sheet) fold(width int) []Sheet {
	grid := s.measure()
	room := width - grid.width(Span{Len: s.Labels})
	var parts []Span
	for _, g := range s.Groups() {
		switch last := len(parts) - 1; {
		case g.First < s.Labels:
		case last >= 0 && grid.gaps[parts[last].First]+grid.width(Span{First: parts[last].First, Len: parts[last].Len + g.Len}) <= room:
			parts[last].Len += g.Len
		default:
			parts = append(parts, g)
		}
	}
	if len(parts) < 2 {
		return []Sheet{s}
	}
	sheets := make([]Sheet, len(parts))
	for i, p := range parts {
		sheets[i] = Sheet{Labels: s.Labels, Columns: slices.Concat(s.Columns[:s.Labels], s.Columns[p.First:][:p.Len])}
		for _, row := range s.Rows {
			sheets[i].Rows = append(sheets[i].Rows, slices.Concat(row[:s.Labels], row[p.First:][:p.Len]))
		}
	}
	sheets[0].Title, sheets[len(sheets)-1].Notes = s.Title, s.Notes
	return sheets
}

// A grid holds each column's width in characters, and the gap to its left.
type grid struct{ widths, gaps []int }

func (s Sheet) measure() grid {
	g := grid{make([]int, len(s.Columns)), make([]int, len(s.Columns))}
	for i, c := range s.Columns {
		switch {
		case i == 0:
		case c.Style == Errors:
			g.gaps[i] = 1
		case c.Group != "" && c.Group == s.Columns[i-1].Group:
			g.gaps[i] = 1
			if i+1 < len(s.Columns) && s.Columns[i+1].Style == Errors {
				g.gaps[i] = 2
			}
		case c.Group != "" || s.Columns[i-1].Style == Errors:
			g.gaps[i] = 3
		default:
			g.gaps[i] = 2
		}
		for _, row := range s.Rows {
			g.widths[i] = max(g.widths[i], textWidth(row[i].Text))
		}
	}
	for _, spans := range slices.Backward(s.Header()) {
		for _, span := range spans {
			g.widths[span.First] += max(0, textWidth(span.Heading)-g.width(span))
		}
	}
	return g
}

func (g grid) width(span Span) int {
	total := 0
	for i := span.First; i < span.First+span.Len; i++ {
		if total += g.widths[i]; i > span.First {
			total += g.gaps[i]
		}
	}
	return total
}

func textWidth(text string) int { return runewidth.StringWidth(Printable(text)) }

// Printable spells out the characters that would act on a terminal or break a
// line or a file, such as "\n" and "\x1b".
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
