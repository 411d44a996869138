package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A podium knows the best sampler on each line that its sheets show, and those tied with it.
type podium struct {
	contests  [][]finished.Estimate
	standings map[finished.Key]finished.Standing
	// better has the direction of each metric.
	better map[string]string
}

func (v viewer) podium(stage string, rows []finished.Estimate) (podium, error) {
	if p, kept := v.podiums[stage]; kept {
		return p, nil
	}
	var contests [][]finished.Estimate
	for _, metric := range grouping.By(rows, finished.MetricOf) {
		for _, l := range mostTelling(grouping.By(metric.Items, lineOf(metric.Items)), v.rows) {
			contests = append(contests, l.Items)
		}
	}
	standings, err := finished.Standings(v.run, stage, contests)
	p := podium{contests, standings, v.run.Experiment.Metrics}
	if v.podiums != nil {
		v.podiums[stage] = p
	}
	return p, err
}

// cells are a mean and its error, with its mark.
func (p podium) cells(e finished.Estimate, s scale) []sheet.Cell {
	mean := meanCells(e, s)
	switch standing := p.standings[e.Key]; {
	case standing.Best:
		mean[0].Mark = sheet.Best
	case standing.Tied:
		mean[0].Mark = sheet.Tied
	}
	return mean
}

var directions = map[string]string{results.Lower: "lower", results.Higher: "higher", results.NearZero: "nearer 0"}

// key explains the marks in a metric's sheet.
func (p podium) key(metric string) map[sheet.Mark]string {
	return map[sheet.Mark]string{sheet.Best: "the best sampler; " + directions[p.better[metric]] + " is better", sheet.Tied: "tied with the best"}
}

// notes say what a tie is, and how many replicates would break the ties.
func (p podium) notes() []string {
	var needed []float64
	for _, s := range p.standings {
		if s.Tied {
			needed = append(needed, s.Needed)
		}
	}
	if needed == nil {
		return nil
	}
	slices.Sort(needed)
	what := "the tie"
	if len(needed) > 1 {
		what = fmt.Sprintf("half of the %d ties", len(needed))
	}
	advice := "No feasible number of replicates would separate " + what + "."
	if median := needed[(len(needed)-1)/2]; median <= mostReplicates {
		advice = fmt.Sprintf("If the means hold, about %s replicates would separate %s.", roundedUp(median), what)
	}
	return []string{fmt.Sprintf("A tie is a paired test at the %g%% level, allowing for the number of samplers. %s", 100*stats.FalseWins, advice)}
}

// mostReplicates is the most that a stage may have.
const mostReplicates = 1e7

// roundedUp gives a count two significant digits.
func roundedUp(count float64) string {
	unit := math.Pow10(max(0, exponentOf(count)-1))
	return strconv.FormatFloat(math.Ceil(count/unit)*unit, 'f', 0, 64)
}
