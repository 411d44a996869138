package formula

import (
	"fmt"
	"slices"
	"time"

	"github.com/roadrunner/roadrunner/internal/datafile"
)

const day = 24 * time.Hour

// findFirstDay makes day 0 the earliest date in the columns in use. All
// count from it, so that one date can be taken from another.
func (s *script) findFirstDay(used []*datafile.Column) {
	for _, column := range used {
		if !column.HoldsDates() {
			continue
		}
		for row := range s.table.Rows() {
			if date, ok := datafile.ParseDate(column.Text(row)); ok && (s.firstDay == nil || date.Before(*s.firstDay)) {
				s.firstDay = new(date.UTC().Truncate(day))
			}
		}
	}
}

// days counts in seconds first, since a duration ends at 292 years.
func (s *script) days(date time.Time) float64 {
	return (float64(date.Unix()-s.firstDay.Unix()) + float64(date.Nanosecond())/1e9) / day.Seconds()
}

// readNumbers reads a column as numbers or, if it holds dates, as days. With an error, it returns those above the cell to blame.
func (c *compiler) readNumbers(column *datafile.Column) ([]float64, error) {
	if c.firstDay == nil || !column.HoldsDates() {
		return column.Numbers()
	}
	note := fmt.Sprintf("the dates in the column %.60q count in days, and day 0 is %s.", column.Name, c.firstDay.Format(time.DateOnly))
	if !slices.Contains(c.told, note) {
		c.told = append(c.told, note)
	}
	dates, err := column.Dates()
	days := make([]float64, len(dates))
	for row, date := range dates {
		days[row] = c.days(date)
	}
	return days, err
}

// dayOf reads a text such as "2024-03-31" as the columns of dates are read.
func (s *script) dayOf(text string) (days float64, isDate bool) {
	date, ok := datafile.ParseDate(text)
	if !ok || s.firstDay == nil {
		return 0, false
	}
	return s.days(date), true
}
