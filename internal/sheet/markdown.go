package sheet

import (
	"strings"
	"unicode"
)

// Markdown writes the sheets as GitHub's tables.
func Markdown(sheets []Sheet) string {
	var blocks []string
	for _, s := range Printed(sheets) {
		if s.Title != "" {
			blocks = append(blocks, "### "+MarkdownText(s.Title)+"\n")
		}
		blocks = append(blocks, s.markdownTable())
		for _, note := range s.Notes {
			blocks = append(blocks, MarkdownText(note)+"\n")
		}
	}
	return strings.Join(blocks, "\n")
}

// markdownTable has one row of headings, in which a group stands for its first column.
func (s Sheet) markdownTable() string {
	var b strings.Builder
	line := func(entry func(Span) string) {
		for _, span := range s.Names() {
			b.WriteString("| " + entry(span) + " ")
		}
		b.WriteString("|\n")
	}
	line(func(span Span) string {
		if group := s.Columns[span.First].Group; group != "" && (span.First == 0 || group != s.Columns[span.First-1].Group) {
			return MarkdownText(group)
		}
		return MarkdownText(span.Heading)
	})
	line(func(span Span) string {
		if s.Columns[span.First].Style == Numbers {
			return "--:"
		}
		return ":--"
	})
	for _, row := range s.Rows {
		line(func(span Span) string {
			var texts []string
			for _, c := range row[span.First:][:span.Len] {
				texts = append(texts, MarkdownText(c.Text))
			}
			text := strings.TrimSpace(strings.Join(texts, " "))
			if row[span.First].Strong {
				return "**" + text + "**"
			}
			return text
		})
	}
	return b.String()
}

// MarkdownText escapes markup. An underscore inside a word is none.
func MarkdownText(text string) string {
	var b strings.Builder
	runes := []rune(Printable(text))
	inWord := func(i int) bool {
		return 0 <= i && i < len(runes) && unicode.In(runes[i], unicode.Letter, unicode.Digit)
	}
	for i, r := range runes {
		if strings.ContainsRune("\\`*_[]<>|&~$#@", r) && (r != '_' || !inWord(i-1) || !inWord(i+1)) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
