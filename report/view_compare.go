package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// untested is shown for a mean that has no verdict.
const untested = "untested"

// compare has a sheet for each metric, with our mean, the reference and a verdict for each sampler.
func (v viewer) compare(name string) ([]sheet.Sheet, error) {
	rows, err := finished.Comparisons(v.run, name)
	if err != nil {
		return nil, err
	}
	best, err := v.podium(name, rows)
	if err != nil {
		return nil, err
	}
	columns := func(sampler string) []sheet.Column {
		group := append(meanColumns(sampler, "mean"), sheet.Column{Group: sampler, Name: "ref.", Style: sheet.Numbers})
		if v.brief {
			return group
		}
		return append(group, sheet.Column{Group: sampler, Name: "verdict", Style: sheet.Words})
	}
	var sheets []sheet.Sheet
	for _, metric := range grouping.By(rows, finished.MetricOf) {
		s := scaleOf(metric.Items)
		fill := func(e finished.Estimate) []sheet.Cell {
			reference := sheet.Cell{Text: rounded(s.of(e.Reference), mostDigits)}
			if !v.brief {
				return append(best.cells(e, s), reference, sheet.Cell{Text: cmp.Or(e.Verdict, untested), Strong: e.Differs()})
			}
			if e.Differs() {
				reference.Mark = sheet.Doubtful
			}
			return append(best.cells(e, s), reference)
		}
		sheets = append(sheets, pivot{v, columns, fill}.ofSamplers(s.title(name, metric.Items), metric.Items, best))
		sheets[len(sheets)-1].Key[sheet.Doubtful] = "our mean differs from it"
	}
	last := &sheets[len(sheets)-1]
	last.Notes = slices.Concat(last.Notes, replicateNotes(rows), best.notes(), verdictNotes(rows))
	return sheets, nil
}

func verdictNotes(rows []finished.Estimate) []string {
	counts := map[string]int{}
	for _, e := range rows {
		counts[cmp.Or(e.Verdict, untested)]++
	}
	parts := []string{fmt.Sprintf("%d of %d agree with the reference (ref.)", counts[string(stats.Agrees)], len(rows))}
	for _, verdict := range []string{string(stats.Higher), string(stats.Lower), untested} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], verdict))
		}
	}
	return []string{
		strings.Join(parts, ", ") + ".",
		fmt.Sprintf("Verdicts allow for both sides' errors; about %g%% of runs get a false alarm.", 100*stats.FalseAlarms),
	}
}
