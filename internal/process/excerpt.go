package process

import (
	"bytes"
	"strings"
	"unicode"
)

// Excerpt returns the start of a line for a message.
func Excerpt(text []byte) string {
	const length = 200
	if text = bytes.TrimSpace(text); len(text) > length {
		return printable(text[:length]) + "..."
	}
	return printable(text)
}

// printable keeps another process's control characters from reaching the terminal.
func printable(text []byte) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, string(text))
}
