package config

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/expression"
)

// CaseValue reads one value of a case. It is a number if it is arithmetic on numbers and on the
// earlier values, and a text if it is quoted, is written as a date or a code, or is anything else.
func (n Node) CaseValue(earlier Values) (expression.Value, error) {
	const wanted = "a number or a word"
	if !n.IsScalar() {
		return nil, n.mismatch(wanted)
	}
	t := n.value
	t.parse.Do(t.parseScalar)
	switch {
	case t.quoted || isLabel(t.text):
		return expression.Text(t.text), nil
	case overYear.MatchString(t.text):
		return nil, n.Errorf("%s may be a date or a fraction; write %[1]q for the text, or %s for the number", t.text, strings.Replace(t.text, "/", " / ", 1))
	case errors.Is(t.invalid, errNotFinite):
		return nil, n.Locate(t.invalid)
	}
	value := t.constant
	if t.expression != nil {
		value, _ = t.expression.Evaluate(earlier)
	}
	if x, ok := value.(expression.Number); ok {
		return x, nil
	}
	return expression.Text(t.text), nil
}

var (
	// numerals matches digits and the marks that join them in dates and codes.
	numerals = regexp.MustCompile(`^[-+]?\d[-\d./_]*$`)
	// noNumber finds what a number or a fraction does not have: a hyphen, a second slash, or a leading zero.
	noNumber = regexp.MustCompile(`\d-|/.*/|(^|[-+/])0\d`)
	// thousands matches the underscores of 10_000, but not those of 2024_10.
	thousands = regexp.MustCompile(`\b\d{1,3}(_\d{3})+\b|\.[\d_]+`)
	// overYear matches 10/2024, 2024/10 and 2023/24.
	overYear = regexp.MustCompile(`^((\d|1[012])/(19|20)\d\d|(19|20)\d\d/(\d\d?|(19|20)\d\d))$`)
)

// isLabel reports whether text would pass for arithmetic, but is a date, a range or a code:
// 2024-10, 18-24, 1/2/2024, 007, or more digits than a double holds.
func isLabel(text string) bool {
	if !numerals.MatchString(text) {
		return false
	}
	x, _ := strconv.ParseFloat(text, 64)
	losesDigits := !strings.ContainsAny(text, "-+./_") && strconv.FormatFloat(x, 'f', -1, 64) != text
	return losesDigits || noNumber.MatchString(text) || strings.Contains(thousands.ReplaceAllString(text, ""), "_")
}
