package config

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/expression"
	"github.com/roadrunner/roadrunner/internal/setting"
)

// Values are the values of one case, in the order they were written. Each is an
// [expression.Number] or an [expression.Text].
type Values = expression.Scope

var (
	nonFinite = regexp.MustCompile(`(?i)^[-+]?\.?(inf|infinity|nan)$`)
	truths    = map[string]expression.Number{"true": 1, "false": 0}
)

func (t *tree) parseScalar() {
	x, err := strconv.ParseFloat(t.text, 64)
	truth, isTruth := truths[strings.ToLower(t.text)]
	switch {
	case nonFinite.MatchString(t.text) || errors.Is(err, strconv.ErrRange):
		t.invalid = errNotFinite
	case err == nil:
		t.constant, _ = expression.Finite(x)
	case isTruth:
		t.constant = truth
	default:
		t.expression, t.invalid = expression.Parse(t.text)
	}
}

var errNotFinite = errors.New("this is not a finite number; give one that is, or leave the setting out")

// evaluate returns the value of a scalar or a list. The phrase wanted says what is due.
func (n Node) evaluate(values Values, wanted string) (expression.Value, error) {
	switch t := n.value; n.shape() {
	case scalar:
		t.parse.Do(t.parseScalar)
		if t.expression == nil {
			return t.constant, inEveryCase(n.Locate(t.invalid))
		}
		value, err := t.expression.Evaluate(values)
		return value, n.Locate(err)
	case list:
		items := make([]expression.Value, len(t.items))
		for i, item := range t.items {
			var err error
			if items[i], err = (Node{item, n.key, true}).evaluate(values, wanted); err != nil {
				return nil, err
			}
		}
		return expression.List{Items: items}, nil
	default:
		return nil, n.mismatch(wanted)
	}
}

// refuse says that the node's value is not what is wanted.
func (n Node) refuse(value expression.Value, wanted string, values Values) error {
	if n.IsScalar() && n.value.expression != nil {
		return InCase(n.Errorf("%s must be %s, but %s is %v", n.name(), wanted, n.Text(), value), values)
	}
	err := n.Errorf("%s must be %s, not %v", n.name(), wanted, value)
	if n.IsScalar() {
		return inEveryCase(err)
	}
	return err
}

func (n Node) number(values Values, wanted string) (float64, error) {
	value, err := n.evaluate(values, wanted)
	if err != nil {
		return 0, err
	}
	x, ok := value.(expression.Number)
	if !ok {
		return 0, n.refuse(value, wanted, values)
	}
	return float64(x), nil
}

// rounding is the relative error forgiven in a whole number that was computed, such as 0.07 * 100.
const rounding = 1e-15

// whole returns a whole number that a double holds exactly.
func (n Node) whole(values Values) (int64, error) {
	const wanted = "a whole number"
	x, err := n.number(values, wanted)
	switch nearest := math.Round(x); {
	case err != nil:
		return 0, err
	case math.Abs(x-nearest) > rounding*math.Abs(x):
		return 0, n.refuse(expression.Number(x), wanted, values)
	case math.Abs(x) > 1<<53:
		return 0, n.refuse(expression.Number(x), "a whole number of at most 15 digits", values)
	default:
		return int64(nearest), nil
	}
}

var answers = map[string]bool{"yes": true, "on": true, "no": false, "off": false}

func (n Node) truth(values Values) (bool, error) {
	const wanted = "true or false"
	if answer, ok := answers[strings.ToLower(n.Text())]; ok && values.Lookup(n.Text()) == nil {
		return answer, nil
	}
	x, err := n.number(values, wanted)
	if err != nil && len(values) == 0 {
		return false, n.mismatch(wanted)
	}
	if x != 0 && x != 1 {
		return false, n.refuse(expression.Number(x), wanted, values)
	}
	return x == 1, err
}

// word returns a scalar's text. The bare name of a case's text stands for that text.
func (n Node) word(values Values) (string, error) {
	if !n.IsScalar() {
		return "", n.mismatch("text")
	}
	if text, ok := values.Lookup(n.Text()).(expression.Text); ok && !n.value.quoted {
		return string(text), nil
	}
	return n.Text(), nil
}

func (n Node) vector(values Values) (setting.Vector, error) {
	const wanted = "a number, a list of numbers or pad([...])"
	value, err := n.evaluate(values, wanted)
	if err != nil {
		return setting.Vector{}, err
	}
	vector, ok := asVector(value)
	if !ok {
		return setting.Vector{}, n.refuse(value, wanted, values)
	}
	return vector, nil
}

func (n Node) covariance(values Values) (setting.Covariance, error) {
	const wanted = "a number, a list of variances or a list of whole rows"
	value, err := n.evaluate(values, wanted)
	if err != nil {
		return setting.Covariance{}, err
	}
	if diagonal, ok := asVector(value); ok {
		return setting.Covariance{Diagonal: diagonal}, nil
	}
	rows, ok := asRows(value)
	if !ok {
		return setting.Covariance{}, n.refuse(value, wanted, values)
	}
	return setting.Covariance{Rows: rows}, nil
}

func asVector(value expression.Value) (setting.Vector, bool) {
	if x, ok := value.(expression.Number); ok {
		return setting.Fill(float64(x)), true
	}
	list, ok := value.(expression.List)
	numbers := make([]float64, len(list.Items))
	for i, item := range list.Items {
		x, isNumber := item.(expression.Number)
		numbers[i], ok = float64(x), ok && isNumber
	}
	if list.Padded {
		return setting.Pad(numbers...), ok
	}
	return setting.Vector{Values: numbers}, ok
}

func asRows(value expression.Value) ([][]float64, bool) {
	list, ok := value.(expression.List)
	rows := make([][]float64, len(list.Items))
	for i, item := range list.Items {
		row, isVector := asVector(item)
		rows[i], ok = row.Values, ok && isVector && row.Rest == nil
	}
	return rows, ok && !list.Padded
}
