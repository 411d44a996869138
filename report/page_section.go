package report

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// The most rows of a table on the page, and of one that stands before its section's figures.
const pageRows, leadRows = 500, 40

// A section is about one stage.
type section struct {
	results.Stage
	Heading string
	// Lead comes before the pictures, and Details are folded away after them.
	Lead, Details []pageTable
	Pictures      []picture
	// opens is set for a fit that is no simulation study, which comes before what was made from it.
	opens bool
}

var headings = map[string]string{
	results.Sample: "The chains", results.Anneal: "The optima", results.Simulate: "The simulation",
	results.Aggregate: "The results", results.Compare: "Against the reference", results.Metrics: "The metrics",
}

func (v viewer) section(stage results.Stage, pictures []picture) (section, error) {
	s := section{Stage: stage, Heading: cmp.Or(headings[stage.Kind], stage.Name)}
	s.Pictures = slices.DeleteFunc(slices.Clone(pictures), func(p picture) bool { return p.Stage != stage.Name })
	if finished.IsFit(v.run, stage.Name) {
		fits, err := finished.Reviews(v.run, stage.Name)
		if err != nil {
			return s, err
		}
		s.Heading, s.opens = "The posterior", !slices.ContainsFunc(fits, func(f finished.Fit) bool { return f.Replicates > 1 })
	}
	brief := v
	brief.rows, brief.brief = leadRows, true
	for _, t := range v.run.Tables {
		if t.Stage != stage.Name || t.Rows() == 0 || !leads(t) && !isReadable(t) {
			continue
		}
		whole, err := v.view(tableSource(v.run, t))
		if err != nil {
			return s, err
		}
		var lead []sheet.Sheet
		if leads(t) {
			if lead, err = brief.view(tableSource(v.run, t)); err != nil {
				return s, err
			}
		}
		whole = slices.DeleteFunc(whole, func(w sheet.Sheet) bool {
			return slices.ContainsFunc(lead, func(l sheet.Sheet) bool { return reflect.DeepEqual(l.Rows, w.Rows) })
		})
		for i, l := range lead {
			lead[i].Notes = pointBelow(l.Notes)
		}
		for i := 0; i < len(whole) && lead != nil; i++ {
			whole[i].Title += ", in full"
		}
		// A ranking sums up the other sheets, so it comes first.
		if last := len(lead) - 1; last > 0 && lead[last].Title == t.Name+rankingTitle {
			lead = append(lead[last:], lead[:last]...)
		}
		s.Lead, s.Details = append(s.Lead, pageTables(lead)...), append(s.Details, pageTables(whole)...)
	}
	return s, nil
}

// pointBelow ends the note on a lead's missing rows with where they are.
func pointBelow(notes []string) []string {
	for i, note := range notes {
		notes[i] = strings.Replace(note, howToSeeAll, "the table is also below, in full.", 1)
	}
	return notes
}

// leads reports whether a table holds a stage's answer.
func leads(t results.Table) bool {
	return t.IsMainOf(results.Aggregate) || t.IsMainOf(results.Compare) || slices.Contains([]string{results.Posterior, results.Optima, results.LOO, results.Calibrations}, t.Output())
}

// isReadable reports whether a table is worth reading row by row: it is short, and not one of draws or their metrics.
func isReadable(t results.Table) bool {
	raw := []string{results.Draws, results.Adaptation, results.Marginals, results.Exact, results.Regions, results.Thinned, results.RankCounts, results.Checks, results.LOORows, results.Ranks}
	return !t.IsMainOf(results.Metrics) && t.Rows() <= pageRows && !slices.Contains(raw, t.Output())
}
