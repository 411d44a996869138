package config

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// secrets matches, in its groups, a URL's user and password, with or without a
// scheme, its query, and a secret that was written in place of a variable's name.
var secrets = regexp.MustCompile(`://(\S+)@|\w:([^\s/]+)@|://[^\s?]*\?([^\s"']+)|(?:credentials=|(?:^|[\s{,])credentials: +)([^\s,}]+)`)

// Redact puts stars in place of any credentials in a text, and keeps its length.
func Redact(text string) string {
	var redacted strings.Builder
	end := 0
	for _, match := range secrets.FindAllStringSubmatchIndex(text, -1) {
		from, to := max(match[2], match[4], match[6], match[8]), max(match[3], match[5], match[7], match[9])
		redacted.WriteString(text[end:from] + strings.Repeat("*", utf8.RuneCountInString(text[from:to])))
		end = to
	}
	return redacted.String() + text[end:]
}
