// Package redact puts stars in place of the secrets in a text that users may send to others.
package redact

import (
	"math"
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

// envName matches the key env in YAML, where it may be in quotes, as it is in JSON.
const envName = `(?:^|[\s{,])(?:env *: +|["']env["'] *: *)`

// envValues matches what a line or a flag gives to env or to one of its variables.
var envValues = regexp.MustCompile(`(?:` + envName + `|\.env(?:\.[^\s=]+)?=)(\{(?:"[^"]*"|'[^']*'|[^}])*\}?|.+)`)

// Env puts stars in place of the values of env in one line or argument, and keeps its length.
func Env(text string) string { return star(envValues, text) }

var (
	envKey    = regexp.MustCompile(`(?:^|[\s{,])["']?env["']? *:`)
	lineValue = regexp.MustCompile(`^[\s-]*(?:\w+[:=] *)?(.*)`)
)

// closedEnv matches a line in which env's value begins and ends.
var closedEnv = regexp.MustCompile(envName + `\{(?:"[^"]*"|'[^']*'|[^}"'])*\}`)

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }

// EnvInFile is [Env] for all the lines of a YAML text. That may not
// even parse, so indentation alone tells whether a line lies within one.
func EnvInFile(text string) string {
	var redacted strings.Builder
	outside := math.MaxInt
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, "\r\n")
		ending, comment := line[len(content):], strings.HasPrefix(strings.TrimSpace(line)+"#", "#")
		if indentation(content) > outside || comment && outside < math.MaxInt {
			redacted.WriteString(star(lineValue, content) + ending)
			continue
		}
		if outside = math.MaxInt; envKey.MatchString(content) && !closedEnv.MatchString(content) {
			outside = indentation(content)
		}
		redacted.WriteString(Env(content) + ending)
	}
	return redacted.String()
}

// EnvInYAML is [EnvInFile] for the line of this number, which it is also given as it will be shown.
func EnvInYAML(text, line string, number int) string {
	if !strings.Contains(text, "env") {
		return line
	}
	above := strings.SplitN(text, "\n", number+1)
	redacted := EnvInFile(strings.Join(append(above[:max(0, min(number-1, len(above)))], line), "\n"))
	return redacted[strings.LastIndexByte(redacted, '\n')+1:]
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
