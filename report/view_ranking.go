package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

const rankingTitle = ": the samplers ranked"

// ranking orders the samplers of an aggregate table that holds both squared errors
// and evaluations. It is a view, not a table, because times differ from run to run.
func ranking(run *results.Folder, name string, rows []finished.Estimate) (sheet.Sheet, bool) {
	times := timesFeeding(run, name)
	standings := standingsOf(rows, times)
	if len(standings) < 2 {
		return sheet.Sheet{}, false
	}
	slices.SortStableFunc(standings, func(a, b standing) int { return cmp.Compare(a.perEvaluation().mean, b.perEvaluation().mean) })
	s := sheet.Sheet{
		Title: name + rankingTitle, Labels: 1, Columns: wordColumns("sampler"),
		Notes: []string{
			"Efficiency is 1 / (mean squared error × a replicate's work), as a share of the best, with its standard error. Error and work are geometric means over the targets that all samplers finished.",
			"A range of ranks is a tie: the samplers that it spans do not differ from this one at the 5% level.",
			times.note(),
		},
	}
	for _, each := range standings {
		s.Rows = append(s.Rows, cells(each.sampler))
	}
	addRanks(&s, "per evaluation", "evaluations", standings, standing.perEvaluation, func(s standing) float64 { return s.evaluations.value() })
	if !slices.ContainsFunc(standings, func(s standing) bool { return math.IsNaN(s.seconds.mean) }) {
		addRanks(&s, times.heading(), "ns a step", standings, standing.perSecond, func(s standing) float64 { return 1e9 * s.stepSeconds.value() })
	}
	return s, true
}

// addRanks adds a group of columns that ranks the standings by one cost.
func addRanks(s *sheet.Sheet, group, workName string, standings []standing, cost func(standing) logMean, work func(standing) float64) {
	for _, name := range []string{"rank", "efficiency", workName} {
		s.Columns = append(s.Columns, sheet.Column{Group: group, Name: name, Style: sheet.Numbers})
	}
	best := cost(slices.MinFunc(standings, func(a, b standing) int { return cmp.Compare(cost(a).mean, cost(b).mean) }))
	for i, each := range standings {
		own, first, last := cost(each), 1, len(standings)
		for _, other := range standings {
			switch {
			case !differ(own, cost(other), min(each.freedom, other.freedom)):
			case cost(other).mean < own.mean:
				first++
			default:
				last--
			}
		}
		rank := strconv.Itoa(first)
		if last > first {
			rank += "–" + strconv.Itoa(last)
		}
		efficiency := math.Exp(best.mean - own.mean)
		shown := fmt.Sprintf("%.3f", efficiency)
		if !math.IsNaN(own.variance) {
			shown += fmt.Sprintf(" ± %.3f", efficiency*math.Sqrt(own.variance))
		}
		s.Rows[i] = append(s.Rows[i], sheet.Cell{Text: rank, Strong: first == 1}, sheet.Cell{Text: shown}, sheet.Cell{Text: fmt.Sprintf("%.0f", work(each))})
	}
}

// differ is a t test at the 5% level. A lone replicate has no error, and differs from nothing.
func differ(a, b logMean, freedom float64) bool {
	return freedom > 0 && math.Abs(a.mean-b.mean) > distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)*math.Sqrt(a.variance+b.variance)
}
