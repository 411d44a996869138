package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

const rankingTitle = ": the samplers ranked"

// A standing holds the logs of a sampler's mean squared error, its evaluations
// and its CPU seconds per step, each averaged over the targets.
type standing struct {
	sampler                       string
	squared, evaluations, seconds float64
}

// The error of an average falls in proportion to the work, so their product is the cost of accuracy.
func (s standing) perEvaluation() float64 { return s.squared + s.evaluations }
func (s standing) perSecond() float64     { return s.squared + s.seconds }

// ranking orders the samplers of an aggregate table that holds both squared errors
// and evaluations. It is a view, not a table, because times differ from run to run.
func ranking(run *results.Folder, name string, rows []finished.Estimate) (sheet.Sheet, bool) {
	squared, evaluations := logMeans(rows, "squared_error"), logMeans(rows, "evaluations")
	if len(squared) < 2 || len(evaluations) < 2 {
		return sheet.Sheet{}, false
	}
	var standings []standing
	for _, sampler := range grouping.Distinct(rows, finished.SamplerOf) {
		standings = append(standings, standing{sampler, squared[sampler], evaluations[sampler], logStepSeconds(run, name, sampler)})
	}
	order := func(cost func(standing) float64) []standing {
		// An unknown cost, NaN, comes last.
		return slices.SortedStableFunc(slices.Values(standings), func(a, b standing) int { return cmp.Compare(-cost(b), -cost(a)) })
	}
	byEvaluation, bySecond := order(standing.perEvaluation), order(standing.perSecond)
	s := sheet.Sheet{
		Title: name + rankingTitle, Labels: 1,
		Columns: slices.Concat([]sheet.Column{{Name: "sampler", Style: sheet.Words}},
			rankColumns("per evaluation", "evaluations"), rankColumns("per CPU second", "ns a step")),
		Notes: []string{"Efficiency is 1 / (mean squared error × work), as a share of the best, by geometric means over the targets that all samplers finished. Times are this run's."},
	}
	for i, each := range byEvaluation {
		rank := slices.IndexFunc(bySecond, func(other standing) bool { return other.sampler == each.sampler })
		s.Rows = append(s.Rows, slices.Concat([]sheet.Cell{{Text: each.sampler}},
			rankCells(i, byEvaluation[0].perEvaluation()-each.perEvaluation(), math.Exp(each.evaluations)),
			rankCells(rank, bySecond[0].perSecond()-each.perSecond(), 1e9*math.Exp(each.seconds))))
	}
	return s, true
}

func rankColumns(group, work string) (columns []sheet.Column) {
	for _, name := range []string{"rank", "efficiency", work} {
		columns = append(columns, sheet.Column{Group: group, Name: name, Style: sheet.Numbers})
	}
	return columns
}

func rankCells(index int, logEfficiency, work float64) []sheet.Cell {
	if math.IsNaN(logEfficiency) {
		return make([]sheet.Cell, 3)
	}
	return []sheet.Cell{{Text: strconv.Itoa(index + 1), Strong: index == 0}, {Text: fmt.Sprintf("%.3f", math.Exp(logEfficiency))}, {Text: fmt.Sprintf("%.0f", work)}}
}

// logMeans averages the log of a metric for each sampler, over the targets and
// variables for which every sampler has a positive value.
func logMeans(rows []finished.Estimate, metric string) map[string]float64 {
	samplers := len(grouping.Distinct(rows, finished.SamplerOf))
	usable := slices.DeleteFunc(slices.Clone(rows), func(e finished.Estimate) bool { return e.Quantity.Metric != metric || !(e.Mean > 0) })
	lines := grouping.By(usable, func(e finished.Estimate) line { return line{target: e.Target, variable: e.Quantity.Variable} })
	lines = slices.DeleteFunc(lines, func(l grouping.Group[line, finished.Estimate]) bool { return len(l.Items) < samplers })
	means := map[string]float64{}
	for _, l := range lines {
		for _, e := range l.Items {
			means[e.Sampler] += math.Log(e.Mean) / float64(len(lines))
		}
	}
	return means
}

// logStepSeconds is the log of a sampler's CPU time per step, in the stages that feed the named one.
func logStepSeconds(run *results.Folder, name, sampler string) float64 {
	feeding := run.Experiment.Upstream(name)
	seconds, steps := 0.0, 0.0
	for _, t := range run.Times {
		if t.Account == sampler && feeding[t.Group] {
			seconds, steps = seconds+t.Seconds, steps+float64(t.Steps)
		}
	}
	return math.Log(seconds / steps)
}
