package datafile

import (
	"strings"
	"time"
)

var dateLayouts = []string{time.DateOnly, "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05Z0700"}

// ParseDate reads an ISO 8601 date, which may have a time after a T or a space. Without a zone it is in UTC.
func ParseDate(text string) (date time.Time, ok bool) {
	text = strings.Replace(text, " ", "T", 1)
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date, true
		}
	}
	return time.Time{}, false
}

// spellDate leaves out a time of midnight.
func spellDate(date time.Time) string {
	return strings.TrimSuffix(date.UTC().Format("2006-01-02T15:04:05.999999999"), "T00:00:00")
}

// HoldsDates reports whether the first cell that is no gap is a date.
func (c *Column) HoldsDates() bool {
	for row := range c.table.rows {
		if _, err := c.Number(row); err == nil {
			return false
		}
		if !c.IsGap(row) {
			_, ok := ParseDate(c.Text(row))
			return ok
		}
	}
	return false
}

// Dates returns every cell as a date. With an error, it returns the dates above the cell to blame.
func (c *Column) Dates() ([]time.Time, error) {
	dates := make([]time.Time, 0, c.table.rows)
	for row := range c.table.rows {
		date, ok := ParseDate(c.Text(row))
		switch {
		case c.Text(row) == "":
			return dates, c.emptyError(row)
		case !ok:
			return dates, c.Errorf(row, "%s is not a date, as the cells above it are; write it as 2024-03-31 or 2024-03-31 14:30:00, or delete the row", quote(c.Text(row)))
		}
		dates = append(dates, date)
	}
	return dates, nil
}
