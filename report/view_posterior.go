package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// posteriorView has a sheet for each model of a fit, and ends with a sentence on convergence.
func posteriorView(name string, fits []finished.Fit, limit int) []sheet.Sheet {
	sheets := posteriorSheets(name, fits, limit)
	last := &sheets[len(sheets)-1]
	last.Notes = append(last.Notes, sayWhetherConverged(fits))
	return sheets
}

func posteriorSheets(name string, fits []finished.Fit, limit int) (sheets []sheet.Sheet) {
	if some := slices.DeleteFunc(slices.Clone(fits), func(f finished.Fit) bool { return f.Marginals == nil }); len(some) > 0 {
		fits = some
	}
	models := grouping.By(fits, func(f finished.Fit) string { return f.Target.Stage })
	for _, model := range models {
		s := posteriorSheet(model.Items, limit)
		if s.Title = name; len(models) > 1 {
			s.Title += ": " + model.Key
		}
		sheets = append(sheets, s)
	}
	return sheets
}

var beyondLimit = map[sheet.Mark]string{sheet.Doubtful: "beyond the limit for convergence"}

// The columns that a posterior's sheet has only if it needs them.
const caseColumn, labelColumn, spreadColumn = 0, 2, 7

func posteriorSheet(fits []finished.Fit, limit int) sheet.Sheet {
	s := sheet.Sheet{
		Labels: labelColumn + 1, Columns: wordColumns("case", "variable", "label"),
		Key: beyondLimit,
	}
	for _, name := range []string{"mean", "sd", "2.5%", "97.5%", "sd of means", "R-hat", "ESS"} {
		s.Columns = append(s.Columns, sheet.Column{Name: name, Style: sheet.Numbers})
	}
	s.Notes = []string{"The mean and sd are the posterior's, and its 95% interval runs from 2.5% to 97.5%."}
	all, widest := 0, 1
	for _, f := range fits {
		all, widest = all+len(f.Marginals), max(widest, len(f.Marginals))
	}
	// A case that is shown at all gets some rows.
	const leastRows = 8
	each := max(limit/len(fits), min(widest, leastRows, limit))
	for _, f := range keepFirst(fits, limit/each, func(f finished.Fit) int { return rankIf(f.Converged(), 1) }) {
		for _, m := range mostTellingMarginals(f.Marginals, each) {
			s.Rows = append(s.Rows, append(cells(f.Target.Case), marginalCells(m)...))
		}
	}
	for _, optional := range []int{spreadColumn, labelColumn, caseColumn} {
		dropIfEmpty(&s, optional)
	}
	if len(s.Rows) < all {
		s.Notes = append(s.Notes, cutNote(len(s.Rows), all))
	}
	if slices.ContainsFunc(fits, func(f finished.Fit) bool { return f.Marginals != nil && f.Marginals[0].Means.Count > 1 }) {
		s.Notes = append(s.Notes, "Each row averages the replicates' posteriors, and has the worst R-hat and ESS of any. The sd of means is between the replicates.")
	}
	return s
}

// mostTellingMarginals keeps n in their order: the scalars, then the elements
// that have not converged, then the first element of each vector, the second, and so on.
func mostTellingMarginals(marginals []finished.Marginal, n int) []finished.Marginal {
	seen := map[string]int{}
	return keepFirst(marginals, n, func(m finished.Marginal) int {
		if m.Vector() == "" {
			return rankIf(m.Doubtful(), -1) - 1
		}
		seen[m.Vector()]++
		return rankIf(!m.Doubtful(), seen[m.Vector()])
	})
}

func marginalCells(m finished.Marginal) []sheet.Cell {
	// In a heavy tail, the sd says little about the digits that the interval needs.
	spread := m.SD
	if quarter := (m.Upper - m.Lower) / 4; quarter > 0 && !(spread < quarter) {
		spread = quarter
	}
	row := cells(m.Variable, m.Label, toPlaceOf(m.Mean, spread), toPlaceOf(m.SD, spread), toPlaceOf(m.Lower, spread), toPlaceOf(m.Upper, spread), "", "n/a", "n/a")
	between, rhat, ess := &row[spreadColumn-1], &row[len(row)-2], &row[len(row)-1]
	if m.Means.Count > 1 {
		sd := math.Sqrt(m.Means.Variance())
		between.Text = toPlaceOf(sd, sd)
	}
	if !math.IsNaN(m.Rhat) {
		rhat.Text = strconv.FormatFloat(m.Rhat, 'f', 3, 64)
	}
	if m.Rhat >= convergence.RhatLimit {
		rhat.Mark = sheet.Doubtful
	}
	if least := min(m.BulkESS, m.TailESS); !math.IsNaN(least) {
		if ess.Text = strconv.FormatFloat(least, 'f', 0, 64); least <= convergence.LeastESS {
			ess.Mark = sheet.Doubtful
		}
	}
	return row
}

// sayWhetherConverged says in one sentence whether the numbers of a fit's cells can be used.
func sayWhetherConverged(fits []finished.Fit) string {
	var sum finished.Fit
	var bad []string
	name := finished.Namer(grouping.Distinct(fits, func(f finished.Fit) finished.Target { return f.Target }))
	for _, f := range fits {
		sum.Replicates, sum.Failed, sum.Unconverged = sum.Replicates+f.Replicates, sum.Failed+f.Failed, sum.Unconverged+f.Unconverged
		if sum.Split = sum.Split || f.Split; !f.Converged() {
			bad = append(bad, name(f.Target))
		}
	}
	var where string
	switch {
	case sum.Replicates == 0:
		return "There is no posterior: every replicate failed."
	case bad == nil && sum.Failed > 0:
		where = fmt.Sprintf(" in the %d of %d replicates that did not fail", sum.Replicates, sum.Replicates+sum.Failed)
	case bad == nil && sum.Replicates > int64(len(fits)):
		where = fmt.Sprintf(" in all %d replicates", sum.Replicates)
	case bad == nil && len(fits) > 1:
		where = fmt.Sprintf(" in all %d cases", len(fits))
	case len(fits) > 1:
		where = fmt.Sprintf(" in %d of %d cases (%s)", len(bad), len(fits), someOf(bad, 3))
	case sum.Replicates > 1 && !sum.Split:
		where = fmt.Sprintf(" in %d of %d replicates", sum.Unconverged, sum.Replicates)
	}
	switch {
	case bad == nil:
		return fmt.Sprintf("The chains have converged%s: every parameter has R-hat below %g and ESS above %d.", where, convergence.RhatLimit, convergence.LeastESS)
	case sum.Split:
		return fmt.Sprintf("The chains have NOT converged%s, and the replicates found different posteriors: do not rely on their results.", where)
	default:
		return fmt.Sprintf("The chains have NOT converged%s: do not rely on their results.", where)
	}
}
