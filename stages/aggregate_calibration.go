package stages

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

var (
	calibrationColumns = table.NewSchema(column.Variable, column.VariableLabel, column.Replicates, column.Gap, column.Verdict)
	rankColumns        = table.NewSchema(column.Variable, column.VariableLabel, column.X, column.Share, column.Lower, column.Upper)
)

// calibrationAlpha bounds the chance that a right sampler has any variable rejected in a cell.
const calibrationAlpha = 0.01

// ranked lists the quantities that are ranks.
func (l layout) ranked() []quantity {
	return slices.DeleteFunc(slices.Clone(l.Quantities), func(q quantity) bool { return q.Metric != metrics.Rank })
}

// calibrate schedules the test that a measurement's last ranks are uniform, if its truths are drawn from the prior.
func calibrate(s *plan.Stage, m *measurement) {
	if variables := len(m.ranked()); m.drawnTruth && variables > 0 {
		s.ScheduleLocal(m.Key, func() *pipeline.Task { return calibrateKind.Task(m.layout, m.outputs()...) },
			results.Rows{Output: results.Calibrations, Columns: calibrationColumns, Count: variables},
			results.Rows{Output: results.Ranks, Columns: rankColumns, Count: variables * stats.BandPoints})
	}
}

var calibrateKind = pipeline.Register("calibrate", func(_ context.Context, job *pipeline.Job, l layout) error {
	m, err := readSeries(job, l, 0, job.Inputs())
	if err != nil {
		return err
	}
	verdicts, curves := table.NewWriter(job.Output(results.Calibrations), calibrationColumns), table.NewWriter(job.Output(results.Ranks), rankColumns)
	ranked := l.ranked()
	for _, q := range ranked {
		ranks, gap, verdict := stats.Sort(m.values[series{l.last(), q}]), math.NaN(), ""
		if len(ranks) > 0 {
			band := stats.UniformBand(ranks, calibrationAlpha/float64(len(ranked)))
			for _, p := range band {
				curves.Row(q.Variable, q.Label, p.X, p.Share, p.Lower, p.Upper)
			}
			gap, verdict = judgeRanks(band)
		}
		verdicts.Row(q.Variable, q.Label, len(ranks), gap, verdict)
	}
	return errors.Join(verdicts.Close(), curves.Close())
})

// judgeRanks passes no verdict on so few ranks that all could lie on one side of a half and stay in the band.
func judgeRanks(band []stats.BandPoint) (gap float64, verdict string) {
	for _, p := range band {
		gap = max(gap, math.Abs(p.Share-p.X))
	}
	switch {
	case slices.ContainsFunc(band, stats.BandPoint.Outside):
		return gap, results.Miscalibrated
	case band[len(band)/2].Lower == 0:
		return gap, ""
	default:
		return gap, results.Calibrated
	}
}
