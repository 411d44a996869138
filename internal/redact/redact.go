// Package redact puts stars in place of the secrets in a text that users may send to others.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// secrets matches, in its groups, a URL's user and password, with or without a
// scheme, its query, and a secret that was written in place of a variable's name.
var secrets = regexp.MustCompile(`://(\S+)@|\w:([^\s/]+)@|://[^\s?]*\?([^\s"']+)|(?:credentials=|(?:^|[\s{,])credentials: +)([^\s,}]+)`)

// Credentials puts stars in place of any credentials in a text, and keeps its length.
func Credentials(text string) string { return star(secrets, text) }

// envValues matches what a line or a flag gives to env or to one of its variables.
var envValues = regexp.MustCompile(`(?:(?:^|[\s{,])env: +|\.env(?:\.[^\s=]+)?=)(\{(?:"[^"]*"|'[^']*'|[^}])*\}?|.+)`)

// Env puts stars in place of the values of env in one line or argument, and keeps its length.
func Env(text string) string { return star(envValues, text) }

var (
	envKey    = regexp.MustCompile(`(?:^|[\s{,])env:`)
	lineValue = regexp.MustCompile(`^[\s-]*(?:\w+[:=] *)?(.*)`)
)

// EnvInYAML is [Env] for the line of this number in a YAML text. That may
// not even parse, so indentation alone tells whether the line lies within one.
func EnvInYAML(text, line string, number int) string {
	indentation := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }
	if !strings.Contains(text, "env:") {
		return line
	}
	lines, depth := strings.SplitN(text, "\n", number+1), indentation(line)
	for _, above := range slices.Backward(lines[:max(0, min(number-1, len(lines)))]) {
		if content := strings.TrimSpace(above); content == "" || content[0] == '#' || indentation(above) >= depth {
			continue
		}
		if depth = indentation(above); envKey.MatchString(above) {
			return star(lineValue, line)
		}
	}
	return Env(line)
}

// star hides what the pattern's groups match, of which one takes part in each match.
func star(pattern *regexp.Regexp, text string) string {
	var redacted strings.Builder
	end := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
		group := 2 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })
		from, to := match[group], match[group+1]
		redacted.WriteString(text[end:from] + strings.Repeat("*", utf8.RuneCountInString(text[from:to])))
		end = to
	}
	return redacted.String() + text[end:]
}
