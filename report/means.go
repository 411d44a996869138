package report

import (
	"fmt"

	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// meanColumns hold a mean and its error.
func meanColumns(group, name string) []sheet.Column {
	return []sheet.Column{{Group: group, Name: name, Style: sheet.Numbers}, {Group: group, Style: sheet.Errors}}
}

// justMeans are the columns of a group that has nothing but means.
func justMeans(group string) []sheet.Column { return meanColumns("", group) }

func meanCells(e finished.Estimate, s scale) []sheet.Cell {
	return cells(withError(s.of(e.Mean), s.of(e.MCSE), s.of(e.Mean)))
}

// replicateNotes say what the means rest on.
func replicateNotes(rows []finished.Estimate) []string {
	fewest, most := int64(0), int64(0)
	failed := map[finished.Cell]int64{}
	for _, e := range rows {
		if e.Replicates > 0 && (fewest == 0 || e.Replicates < fewest) {
			fewest = e.Replicates
		}
		most = max(most, e.Replicates)
		if e.Failed > 0 {
			failed[e.Cell] = max(failed[e.Cell], e.Failed)
		}
	}
	var notes []string
	switch {
	case most == 1:
		notes = append(notes, "Each value is from one replicate, so it has no Monte Carlo error.")
	case fewest < most:
		notes = append(notes, fmt.Sprintf("Mean ± Monte Carlo standard error, over %d to %d replicates.", fewest, most))
	case most > 1:
		notes = append(notes, fmt.Sprintf("Mean ± Monte Carlo standard error, over %d replicates.", most))
	}
	var total int64
	for _, n := range failed {
		total += n
	}
	if total > 0 {
		notes = append(notes, fmt.Sprintf("Failed replicates are left out of the means: %d in all, in %d of the cells.", total, len(failed)))
	}
	return notes
}
