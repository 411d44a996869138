package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/report/internal/finished"
)

const (
	// mostDigits limits a number that is shown as it is stored.
	mostDigits = 6
	// plainDigits is for a mean that has no error to go by.
	plainDigits = 4
)

// rounded keeps the given number of significant digits, and all of a number's whole part.
func rounded(x float64, digits int) string {
	if size := math.Abs(x); 1 <= size && size < 1e12 {
		digits = max(digits, exponentOf(x)+1)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// exponentOf is the power of ten of x's first digit, once x is rounded to two digits.
func exponentOf(x float64) int {
	_, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 1, 64), "e")
	power, _ := strconv.Atoi(exponent) // It is 0 for NaN and infinities.
	return power
}

// withError gives the error two significant digits, and ends the mean at the same
// place, unless that takes more than five significant digits and three decimals.
// The digits count from size, which for a difference is that of the means.
func withError(mean, mcse, size float64) (value, plusMinus string) {
	last := exponentOf(mcse) - 1
	if size != 0 {
		last = max(last, min(exponentOf(size)-4, -3))
	}
	switch {
	case math.IsNaN(mean):
		return "n/a", ""
	case !(mcse > 0) || math.IsInf(mcse, 0):
		return rounded(mean, plainDigits), ""
	case last < -7 || max(exponentOf(mean), last) > 8:
		return fmt.Sprintf("%.*e", min(4, max(0, exponentOf(mean)-last)), mean), fmt.Sprintf("± %.1e", mcse)
	}
	decimals := max(0, -last)
	return fixed(mean, decimals), "± " + fixed(mcse, decimals)
}

// toPlaceOf ends x at the place of a spread's second significant digit.
func toPlaceOf(x, spread float64) string {
	last := exponentOf(spread) - 1
	switch {
	case math.IsNaN(x):
		return "n/a"
	case !(spread > 0) || math.IsInf(spread, 0) || math.IsInf(x, 0):
		return rounded(x, mostDigits)
	case last < -7 || max(exponentOf(x), last) > 8:
		return fmt.Sprintf("%.*e", min(15, max(0, exponentOf(x)-last)), x)
	}
	return fixed(x, max(0, -last))
}

// fixed gives so many decimals, and no sign to what rounds to 0.
func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return text
}

// A scale is a power of ten by which a sheet's numbers are multiplied.
type scale int

// scaleOf is the power of 1000 that brings a small median to between 0.1 and
// 100, unless that would make the largest mean long.
func scaleOf(rows []finished.Estimate) scale {
	var sizes []float64
	for _, e := range rows {
		if size := math.Abs(e.Mean); size > 0 {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) == 0 {
		return 0
	}
	slices.Sort(sizes)
	median, largest := sizes[len(sizes)/2], sizes[len(sizes)-1]
	var s scale
	for s < 300 && s.of(median) < 0.1 && (s+3).of(largest) < 1e4 {
		s += 3
	}
	return s
}

func (s scale) of(x float64) float64 { return x * math.Pow10(int(s)) }

// title names the sheet of one metric's rows in a table, with the scale.
func (s scale) title(table string, rows []finished.Estimate) string {
	var factor string
	if s == 3 {
		factor = "1000 × "
	} else if s > 3 {
		factor = fmt.Sprintf("1e%d × ", s)
	}
	return table + ": " + factor + "mean " + finished.Subject(rows)
}
