package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Markdown lists the settings of root, and then of every kind that was met in describing it.
func (d *Describer) Markdown(root *Schema) string {
	var page strings.Builder
	page.WriteString("## Top level\n")
	writeTable(&page, root)
	for _, f := range d.families {
		fmt.Fprintf(&page, "\n## %s%s kinds\n", strings.ToUpper(f.name[:1]), f.name[1:])
		for _, k := range f.kinds {
			fmt.Fprintf(&page, "\n### `%s`\n\n%s\n", k.name, escape(k.settings.Description))
			writeTable(&page, k.settings)
		}
	}
	return page.String()
}

func writeTable(page *strings.Builder, s *Schema) {
	if len(s.keys) > 0 {
		page.WriteString("\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n")
		writeRows(page, "", s)
	}
}

// writeRows names nested settings by their paths, as --set takes them.
func writeRows(page *strings.Builder, prefix string, s *Schema) {
	if s.Then != nil && s.Then.Items != nil {
		writeRows(page, prefix+"N.", s.Then.Items)
	}
	if s.Others != nil {
		writeRows(page, prefix+"NAME.", s.Others)
	}
	for _, key := range s.keys {
		property, fallback := s.Properties[key], ""
		if slices.Contains(s.Required, key) {
			fallback = "required"
		} else if property.Default != nil {
			fallback = "`" + strings.Trim(string(property.Default), `"`) + "`"
		}
		fmt.Fprintf(page, "| `%s%s` | %s | %s | %s |\n", prefix, key, property.Phrase, fallback, escape(property.Description))
		writeRows(page, prefix+key+".", property)
	}
}

var escape = strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "~", `\~`).Replace
