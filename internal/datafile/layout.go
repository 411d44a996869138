package datafile

import (
	"io"
	"slices"
)

// So much of the top of a file decides its layout.
const sampledRows, sampledBytes = 200, 4 << 20

// A layout says how a text file is split and where its table starts. Columns
// are found by name, so a wrong guess ends in an error, not in wrong numbers.
type layout struct {
	separator rune
	header    row
	// rows are those at the top of the file, and above those of them that come before the header.
	rows, above []row
	// likelyRows is a little above the rows of the whole file, if they are as long as these.
	likelyRows int
}

// A row is a line of a text file that is not blank.
type row struct {
	cells  []string
	places []place
	// afterGap is set for the first row, and for one below a blank line.
	afterGap bool
}

// findLayout tries the comma last, because it also serves as a decimal mark.
func findLayout(data *io.SectionReader, options Options) layout {
	for _, separator := range []rune{'\t', ';'} {
		if l := tryLayout(data, separator, options); len(l.header.cells) > 1 && commonest(l.rows, func(cells []string) int { return len(cells) }) > 1 {
			return l
		}
	}
	l := tryLayout(data, ',', options)
	if len(l.header.cells) == 1 || len(l.rows) > 0 && len(l.rows[0].cells) == 1 && !slices.ContainsFunc(l.header.cells, isWord) {
		// There is one column, so any commas are inside its cells.
		return tryLayout(data, ';', options)
	}
	return l
}

func tryLayout(data *io.SectionReader, separator rune, options Options) layout {
	l := sample(data, separator, options)
	if options.Header > 0 {
		if len(l.rows) > 0 && int(l.rows[0].places[0].line) == options.Header {
			l.header = l.rows[0]
		}
		return l
	}
	width := commonest(l.rows, extent)
	var best []int
	for i, r := range l.rows {
		if rank := headerRank(l.rows[i:], width); slices.Compare(rank, best) > 0 {
			l.header, l.above, best = r, l.rows[:i], rank
		}
	}
	return l
}

// earlierTable finds data among the rows above the header, which would be lost if they
// passed for titles: a whole row of numbers, or a header with some of the same names and rows of its own.
func (l layout) earlierTable() (start place, found bool) {
	names := map[string]bool{}
	for _, name := range l.header.cells {
		names[Key(name)] = isWord(name)
	}
	for i, r := range l.above {
		if extent(r.cells) >= extent(l.header.cells) && !slices.ContainsFunc(r.cells, isWord) {
			return r.places[0], true
		}
		shared, below := 0, l.above[i+1:]
		for j, cell := range r.cells {
			if !names[Key(cell)] {
				continue
			}
			numberBelow := slices.ContainsFunc(below, func(b row) bool { return j < len(b.cells) && isNumber(clean(b.cells[j])) })
			if shared++; numberBelow || shared > 1 && len(below) > 0 {
				return r.places[0], true
			}
		}
	}
	return place{}, false
}

func sample(data *io.SectionReader, separator rune, options Options) layout {
	l, reader := layout{separator: separator}, newReader(data, separator, options)
	reader.LazyQuotes = true
	for last := int32(-1); len(l.rows) < sampledRows && (reader.InputOffset() < sampledBytes || len(l.rows) == 0 && options.Header > 0); {
		cells, err := reader.Read()
		if err != nil {
			break // A fault shows again when the whole file is read.
		}
		if extent(cells) > 0 && int(reader.cell(cells, 0).line) >= options.Header {
			r := row{cells: slices.Clone(cells)}
			for i := range cells {
				r.places = append(r.places, reader.cell(cells, i).place)
			}
			r.afterGap, last = r.places[0].line > last+1, r.places[0].line
			l.rows = append(l.rows, r)
		}
	}
	l.likelyRows = int(data.Size() * int64(len(l.rows)) / (reader.InputOffset() + 1) * 9 / 8)
	return l
}

// headerRank says how much rows[0] looks like the header of a table of the
// given width, weightiest sign first. A header has no numbers, spans the table
// as a title does not, has no holes as a row of group names does, and opens a
// block of lines that goes on with numbers.
func headerRank(rows []row, width int) []int {
	cells := rows[0].cells
	words := 0
	for _, cell := range cells {
		words += count(isWord(cell))
	}
	if hasNumber(cells) {
		words = 0
	}
	return []int{
		count(words > 0 && 2*extent(cells) > width),
		min(extent(cells), width),
		min(words, width),
		count(rows[0].afterGap && len(rows) > 1 && hasNumber(rows[1].cells)),
	}
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

func isWord(cell string) bool { return clean(cell) != "" && !isNumber(clean(cell)) }

func hasNumber(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return isNumber(clean(cell)) })
}

// extent is the number of cells up to the last that is not empty.
func extent(cells []string) int {
	n := len(cells)
	for n > 0 && clean(cells[n-1]) == "" {
		n--
	}
	return n
}

// commonest is the width that most rows have, and the greater of two that tie.
func commonest(rows []row, width func(cells []string) int) int {
	counts, best := map[int]int{}, 0
	for _, r := range rows {
		w := width(r.cells)
		counts[w]++
		if counts[w] > counts[best] || counts[w] == counts[best] && w > best {
			best = w
		}
	}
	return best
}
