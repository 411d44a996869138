package datafile

import (
	"strconv"
	"strings"
)

// marks is a set of decimal marks.
type marks uint8

const (
	point marks = 1 << iota
	comma
)

// Number is the cell in the given row as a finite number; true is 1 and false is 0.
// A cell such as 1,234 or 1.234, whose mark may set off decimals or thousands, is
// an error unless the rest of the file shows that it sets off decimals.
func (c *Column) Number(row int) (float64, error) {
	cell := c.Text(row)
	x, ok := parseNumber(cell)
	switch {
	case cell == "":
		return 0, c.emptyError(row)
	case strings.EqualFold(cell, "true"):
		return 1, nil
	case strings.EqualFold(cell, "false"):
		return 0, nil
	case !ok:
		return 0, c.Errorf(row, "%s is not a finite number; write plain digits such as 1234.5, without units or thousands separators, or delete the row", quote(cell))
	case mayBeThousands(cell) && c.decimalMarks() != markOf(cell):
		return 0, c.Errorf(row, "%s may have a decimal mark or a thousands separator; write %s or %s", quote(cell), strings.NewReplacer(",", "", ".", "").Replace(cell), cell+"0")
	}
	return x, nil
}

// parseNumber reads a number in decimal notation, with a point or a comma.
func parseNumber(cell string) (float64, bool) {
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == ',':
			return '.'
		case r == '−':
			return '-'
		case '0' <= r && r <= '9', r == '.', r == '+', r == '-', r == 'e', r == 'E':
			return r
		}
		return '?' // ParseFloat would take NaN, Inf and hexadecimal
	}, cell)
	x, err := strconv.ParseFloat(plain, 64)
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
	digits := strings.TrimLeft(number, "+-−")
	mark := strings.IndexAny(digits, ".,")
	return 1 <= mark && mark <= 3 && len(digits) == mark+4 && digits[0] != '0' && !strings.ContainsAny(digits, "eE")
}

// decimalMarks gives the marks that set off decimals in this column. Its own
// cells have the first say, then the other columns, then the file's separator.
func (c *Column) decimalMarks() marks {
	seen := c.marks()
	if seen != 0 {
		return seen
	}
	for _, other := range c.table.Columns {
		seen |= other.marks()
	}
	if seen != 0 {
		return seen
	}
	return c.table.usualMark
}

func (c *Column) findMarks() marks {
	var seen marks
	for row := range c.table.rows {
		if cell := c.Text(row); markOf(cell)&^seen != 0 && isNumber(cell) && !mayBeThousands(cell) {
			seen |= markOf(cell)
		}
	}
	return seen
}
