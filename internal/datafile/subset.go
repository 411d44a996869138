package datafile

import (
	"math"
	"sync"
)

// Complete returns the table of the rows that have no gap in any of the columns, which may
// be none. Its messages count rows as the file does.
func (t *Table) Complete(columns []*Column) *Table {
	kept := make([]int32, 0, t.rows)
	for row := range t.rows {
		complete := true
		for _, c := range columns {
			complete = complete && !c.lacks(row)
		}
		if complete {
			kept = append(kept, int32(t.FileRow(row)))
		}
	}
	if len(kept) == t.rows {
		return t
	}
	subset := *t
	subset.rows, subset.kept, subset.whole, subset.Columns = len(kept), kept, t, nil
	for _, c := range t.Columns {
		part := *c
		part.table, part.numbers = &subset, sync.OnceValues((&part).checkNumbers)
		subset.Columns = append(subset.Columns, &part)
	}
	return &subset
}

// lacks is [Column.IsGap], but reads the texts only if the cell is no number.
func (c *Column) lacks(row int) bool {
	return math.IsNaN(c.values[c.table.FileRow(row)]) && c.IsGap(row)
}

// HasGap reports whether any cell is a gap.
func (c *Column) HasGap() bool {
	for row := range c.table.rows {
		if c.lacks(row) {
			return true
		}
	}
	return false
}

// FileRow returns the place of a row among all the file's rows of data. Both count from 0.
func (t *Table) FileRow(row int) int {
	if t.whole == nil {
		return row
	}
	return int(t.kept[row])
}
