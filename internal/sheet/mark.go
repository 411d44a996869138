package sheet

import (
	"slices"
	"strings"
)

// A Mark sets a number apart. Its value is its sign in plain text.
type Mark string

// The marks.
const (
	Best     Mark = "*"
	Tied     Mark = "="
	Doubtful Mark = "!"
)

// Marks lists those that the sheet uses.
func (s Sheet) Marks() []Mark {
	return slices.DeleteFunc([]Mark{Best, Tied, Doubtful}, func(m Mark) bool {
		return !slices.ContainsFunc(s.Rows, func(row []Cell) bool {
			return slices.ContainsFunc(row, func(c Cell) bool { return c.Mark == m })
		})
	})
}

// signed spells the marks for a format. Each sign follows its number in a column
// of its own, and a first note explains them. A mark without a sign is bold.
func signed(sheets []Sheet, signs map[Mark]string) []Sheet {
	sheets = slices.Clone(sheets)
	for i, s := range sheets {
		sheets[i] = s.signed(signs)
	}
	return sheets
}

func (s Sheet) signed(signs map[Mark]string) Sheet {
	var key []string
	for _, m := range s.Marks() {
		if signs[m] == "" {
			key = append(key, "Bold: "+s.Key[m]+".")
		} else {
			key = append(key, signs[m]+" "+s.Key[m]+".")
		}
	}
	if key == nil {
		return s
	}
	out := Sheet{Title: s.Title, Labels: s.Labels, Rows: make([][]Cell, len(s.Rows)), Notes: append([]string{strings.Join(key, " ")}, s.Notes...)}
	for _, span := range s.Names() {
		hasSign := slices.ContainsFunc(s.Rows, func(row []Cell) bool { return signs[row[span.First].Mark] != "" })
		out.Columns = append(out.Columns, s.Columns[span.First:][:span.Len]...)
		if hasSign {
			out.Columns = append(out.Columns, Column{Group: s.Columns[span.First].Group, Style: Errors})
		}
		for i, row := range s.Rows {
			first := row[span.First]
			first.Strong = first.Strong || first.Mark != "" && signs[first.Mark] == ""
			out.Rows[i] = append(append(out.Rows[i], first), row[span.First+1:][:span.Len-1]...)
			if hasSign {
				out.Rows[i] = append(out.Rows[i], Cell{Text: signs[first.Mark]})
			}
		}
	}
	return out
}

// The signs of plain text, and of the formats that have bold type.
var (
	plainSigns   = map[Mark]string{Best: string(Best), Tied: string(Tied), Doubtful: string(Doubtful)}
	printedSigns = map[Mark]string{Tied: "†", Doubtful: string(Doubtful)}
)

// Printed spells the marks of sheets for a format that has bold type.
func Printed(sheets []Sheet) []Sheet { return signed(sheets, printedSigns) }
