package datafile

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
)

var marksByName = map[string]marks{"point": point, "comma": comma}

// grouped holds, by decimal mark, the form of a number whose thousands the other mark sets off.
var grouped = map[marks]*regexp.Regexp{
	point: regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`),
	comma: regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$`),
}

// add takes in the next row's cell.
func (c *Column) add(next cell) {
	text := clean(next.text)
	x, ok := parseNumber(ungroup(text, c.stated))
	switch {
	case ok && c.stated != 0:
	case ok && mayBeThousands(text):
		c.doubtful |= markOf(text)
	case ok:
		c.marks |= markOf(text)
		c.hasWhole = c.hasWhole || markOf(text) == 0
	case strings.EqualFold(text, "true"):
		x = 1
	case strings.EqualFold(text, "false"):
		x = 0
	default:
		x = math.NaN()
	}
	c.values = append(c.values, x)
}

// ungroup drops the thousands separators that go with a decimal mark, if one is
// given. It returns "" where they do not stand between groups of three digits.
func ungroup(text string, decimal marks) string {
	separator := ","
	if decimal == comma {
		separator = "."
	}
	switch {
	case decimal == 0 || !strings.Contains(text, separator):
		return text
	case grouped[decimal].MatchString(text):
		return strings.ReplaceAll(text, separator, "")
	}
	return ""
}

// Number is the cell in the given row as a finite number; true is 1 and false is 0.
// A cell such as 1,234 or 1.234, whose mark may set off decimals or thousands, is
// an error unless the options say which, or the rest of the file shows that it sets off decimals.
func (c *Column) Number(row int) (float64, error) {
	x := c.values[c.table.FileRow(row)]
	if !math.IsNaN(x) && (c.doubtful == 0 || c.doubtful == c.decimalMarks() && c.doubtful != point|comma) {
		return x, nil
	}
	switch text := c.Text(row); {
	case text == "":
		return 0, c.emptyError(row)
	case c.isTime:
		return 0, c.Errorf(row, "a date, time or duration is not a number; convert the column to the unit that you mean, such as days")
	case math.IsNaN(x) && isNumber(text):
		return 0, c.Errorf(row, "%s does not fit %s; write every number with that mark", quote(text), advice("decimal", c.table.options.Decimal))
	case math.IsNaN(x) && c.stated == 0 && (grouped[point].MatchString(text) || grouped[comma].MatchString(text)),
		mayBeThousands(text) && c.decimalMarks() != markOf(text):
		return 0, c.Errorf(row, "%s may have a thousands separator; name the decimal mark with %s or %s", quote(text), advice("decimal", "point"), advice("decimal", "comma"))
	case math.IsNaN(x):
		return 0, c.Errorf(row, "%s is not a finite number; write plain digits such as 1234.5, without units or thousands separators, or delete the row", quote(text))
	}
	return x, nil
}

// Numbers returns every cell as a Number. With an error, it returns the numbers above
// the cell to blame. Callers share the result, and must not change it.
func (c *Column) Numbers() ([]float64, error) { return c.numbers() }

func (c *Column) checkNumbers() ([]float64, error) {
	numbers := slices.Clip(c.values)
	if c.table.whole != nil {
		numbers = make([]float64, c.table.rows)
		for row := range numbers {
			numbers[row] = c.values[c.table.FileRow(row)]
		}
	}
	for row := range numbers {
		if _, err := c.Number(row); err != nil {
			return numbers[:row:row], err
		}
	}
	return numbers, nil
}

// parseNumber reads a number in decimal notation, with a point or a comma.
func parseNumber(cell string) (float64, bool) {
	// ParseFloat would take NaN, Inf and hexadecimal.
	if cell == "" || strings.ContainsFunc(cell, func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune(".-,eE+−", r) }) {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(strings.ReplaceAll(cell, ",", "."), "−", "-"), 64)
	return x, err == nil
}

func isNumber(cell string) bool {
	_, ok := parseNumber(cell)
	return ok
}

func markOf(number string) marks {
	switch {
	case strings.Contains(number, "."):
		return point
	case strings.Contains(number, ","):
		return comma
	}
	return 0
}

// mayBeThousands reports whether a number has one to three digits, a mark, and three more.
func mayBeThousands(number string) bool {
	digits := strings.TrimPrefix(strings.TrimLeft(number, "+-"), "−")
	mark := len(digits) - 4
	return 1 <= mark && mark <= 3 && markOf(digits[mark:mark+1]) != 0 && digits[0] != '0' && !strings.ContainsAny(digits, "eE")
}

// findDecimalMarks gives the marks that set off decimals in this column. Its own cells
// have the first say, then the other columns. Then a file split by commas has decimal
// points, and so has a lone column, unless it holds both 1.200 and 950.
func (c *Column) findDecimalMarks() marks {
	var others, usual marks
	for _, other := range c.table.Columns {
		others |= other.marks
	}
	if c.table.separator == ',' || c.table.separator == noSeparator && !c.hasWhole {
		usual = point
	}
	return cmp.Or(c.marks, others, usual)
}
