package report

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/report/internal/finished"
)

// A logMean is the log of an estimate, with the variance of that log.
type logMean struct{ mean, variance float64 }

func (l logMean) value() float64 { return math.Exp(l.mean) }

// plus takes the two as independent.
func (l logMean) plus(other logMean) logMean {
	return logMean{l.mean + other.mean, l.variance + other.variance}
}

// geometricMean is over the variables of one cell. They come from the same chains, so their errors add in full.
func geometricMean(rows []finished.Estimate) logMean {
	var mean, deviation float64
	for _, e := range rows {
		mean += math.Log(e.Mean) / float64(len(rows))
		deviation += e.MCSE / e.Mean / float64(len(rows))
	}
	return logMean{mean, deviation * deviation}
}

// A standing holds a sampler's geometric means over the targets. All but stepSeconds are of one replicate.
type standing struct {
	sampler                                    string
	squared, evaluations, seconds, stepSeconds logMean
	// freedom counts the degrees of freedom of the errors.
	freedom float64
}

// The error of an average falls in proportion to the work, so their product is the cost of accuracy.
func (s standing) perEvaluation() logMean { return s.squared.plus(s.evaluations) }
func (s standing) perSecond() logMean     { return s.squared.plus(s.seconds) }

// standingsOf returns nothing unless there is a target with both metrics of every sampler.
func standingsOf(rows []finished.Estimate, times cellTimes) (standings []standing) {
	samplers := grouping.Distinct(rows, finished.SamplerOf)
	squared, evaluations := sharedRows(rows, "squared_error", len(samplers)), sharedRows(rows, "evaluations", len(samplers))
	targets := slices.DeleteFunc(grouping.Distinct(rows, finished.TargetOf), func(t finished.Target) bool {
		cell := finished.Cell{Target: t, Sampler: samplers[0]}
		return squared[cell] == nil || evaluations[cell] == nil
	})
	if len(targets) == 0 {
		return nil
	}
	n := float64(len(targets))
	add := func(sum *logMean, l logMean) { *sum = sum.plus(logMean{l.mean / n, l.variance / (n * n)}) }
	for _, sampler := range samplers {
		s := standing{sampler: sampler}
		for _, target := range targets {
			cell := finished.Cell{Target: target, Sampler: sampler}
			replicate, step := times.of(cell)
			add(&s.squared, geometricMean(squared[cell]))
			add(&s.evaluations, geometricMean(evaluations[cell]))
			add(&s.seconds, replicate)
			add(&s.stepSeconds, step)
			s.freedom += float64(squared[cell][0].Replicates - 1)
		}
		standings = append(standings, s)
	}
	return standings
}

// sharedRows returns each cell's rows of a metric, for the variables of which every sampler has a positive, finite value.
func sharedRows(rows []finished.Estimate, metric string, samplers int) map[finished.Cell][]finished.Estimate {
	usable := slices.DeleteFunc(slices.Clone(rows), func(e finished.Estimate) bool {
		return e.Quantity.Metric != metric || !(e.Mean > 0) || math.IsInf(e.Mean, 1)
	})
	shared := map[finished.Cell][]finished.Estimate{}
	for _, l := range grouping.By(usable, func(e finished.Estimate) line { return line{target: e.Target, variable: e.Quantity.Variable} }) {
		if len(l.Items) == samplers {
			for _, e := range l.Items {
				shared[e.Cell] = append(shared[e.Cell], e)
			}
		}
	}
	return shared
}

// cellTimes holds the times of the cells that feed a stage.
type cellTimes struct {
	cells map[finished.Cell]results.CellTime
	// within is the scatter of the log of a replicate's time between the shards of a cell.
	// Most cells have few shards, so it is pooled over all.
	within, freedom float64
	wall            bool
}

func timesFeeding(run *results.Folder, name string) cellTimes {
	feeding, t := run.Experiment.Upstream(name), cellTimes{cells: map[finished.Cell]results.CellTime{}}
	for _, c := range run.CellTimes {
		if !feeding[c.Stage] {
			continue
		}
		t.cells[finished.Cell{Target: finished.Target{Stage: c.Target, Case: c.Case}, Sampler: c.Sampler}] = c
		var logs stats.Moments
		for _, s := range c.Shards {
			logs.Add(math.Log(s.Seconds / float64(s.Replicates)))
		}
		t.within, t.freedom, t.wall = t.within+logs.Scatter, t.freedom+logs.Count-1, t.wall || c.Wall
	}
	return t
}

// of returns the seconds of a cell's replicate and of its step, which are NaN if it has no time.
func (t cellTimes) of(cell finished.Cell) (replicate, step logMean) {
	c := t.cells[cell]
	total, variance := c.Total(), t.within/max(t.freedom, 1)/float64(len(c.Shards))
	return logMean{math.Log(total.Seconds / float64(total.Replicates)), variance}, logMean{math.Log(total.Seconds / float64(total.Steps)), variance}
}

func (t cellTimes) heading() string {
	if t.wall {
		return "per second"
	}
	return "per CPU second"
}

func (t cellTimes) note() string {
	if len(t.cells) == 0 {
		return "This run holds no times of its cells; run it again for a ranking per CPU second."
	}
	note := "Times are the samplers' own in this run, without metrics or writing."
	if t.wall {
		note += " On an outside model they are wall time, with the wait for it."
	}
	if t.freedom == 0 {
		note += " Each cell was timed once, so the errors leave out the times' own."
	}
	return note
}
