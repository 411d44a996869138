package sheet

import (
	"strings"
)

// Text lays the sheets out for a terminal of the given width.
func Text(sheets []Sheet, width int) string {
	var blocks []string
	for _, s := range Fold(signed(sheets, plainSigns), width) {
		blocks = append(blocks, s.text())
	}
	return strings.Join(blocks, "\n")
}

func (s Sheet) text() string {
	var b strings.Builder
	if s.Title != "" {
		b.WriteString(Printable(s.Title) + "\n\n")
	}
	g := s.measure()
	line := func(spans []Span, right func(Span) bool) {
		var l strings.Builder
		for _, span := range spans {
			text, padding := Printable(span.Heading), strings.Repeat(" ", g.width(span)-textWidth(span.Heading))
			if right(span) {
				text, padding = padding, text
			}
			l.WriteString(strings.Repeat(" ", g.gaps[span.First]) + text + padding)
		}
		b.WriteString(strings.TrimRight(l.String(), " ") + "\n")
	}
	numeric := func(span Span) bool { return s.Columns[span.First].Style == Numbers }
	if header := s.Header(); len(header) > 1 {
		line(header[0], func(Span) bool { return false })
	}
	line(s.Names(), numeric)
	rules := s.Groups()
	for i, span := range rules {
		rules[i].Heading = strings.Repeat("-", g.width(span))
	}
	line(rules, numeric)
	for _, row := range s.Rows {
		cells := make([]Span, len(row))
		for i, c := range row {
			cells[i] = Span{c.Text, i, 1}
		}
		line(cells, numeric)
	}
	if len(s.Notes) > 0 {
		b.WriteString("\n")
	}
	for _, note := range s.Notes {
		b.WriteString(Printable(note) + "\n")
	}
	return b.String()
}
