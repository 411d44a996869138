package stages

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/diagnostics"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
	"github.com/roadrunner/roadrunner/stages/metrics"
	"github.com/roadrunner/roadrunner/state"
)

var (
	looColumns = table.NewSchema(column.Replicate, column.Observations, column.LOO, column.LOOSE, column.PLOO,
		column.Difference, column.DifferenceSE, column.ParetoK, column.Unreliable)
	looRowColumns = table.NewSchema(column.Replicate, column.Line, column.Row, column.LOO, column.ParetoK)
)

// looScores is an output that is no table: a list of [looScore].
const looScores = "loo scores"

// A looScore is the cross-validation of one replicate, at the last iteration.
type looScore struct {
	replicate int
	metrics.LOO
	// rivals counts the models that have been compared with it, itself included.
	rivals int
}

func (s *looScore) Code(c *state.Coder) {
	c.Ints(&s.replicate, &s.rivals)
	c.Values(&s.LOO)
}

// A contest is the scores that can be compared: those of one replicate's number, on the same data.
type contest struct {
	replicate int
	data      string
}

func (s *looScore) contest() contest { return contest{s.replicate, s.Data} }

// writeLOOScores passes on the details of the metric loo, if the outcomes have any.
func writeLOOScores(job *pipeline.Job, outcomes []chains.Outcome) error {
	for _, o := range outcomes {
		if details, measured := o.Final().Details.Lookup(metrics.LOOName); measured {
			score := looScore{replicate: o.Final().Replicate}
			state.Restore(details, &score.LOO)
			if _, err := job.Output(looScores).Write(state.Append(nil, &score)); err != nil {
				return err
			}
		}
	}
	return nil
}

// readLOOScores calls use for each score in the job's inputs from first up to, but without, end.
func readLOOScores(job *pipeline.Job, first, end int, use func(*looScore)) error {
	for i := first; i < end; i++ {
		data, err := io.ReadAll(job.Input(i))
		if err != nil {
			return err
		}
		for len(data) > 0 {
			score := new(looScore)
			data = state.Restore(data, score)
			use(score)
		}
	}
	return nil
}

// compareByLOO schedules the tables that set each model against the best of those that its sampler fitted to the same data.
func compareByLOO(s *plan.Stage, all []*measurement) {
	bySampler, best := map[string][]*measurement{}, map[string]*plan.Work{}
	for _, m := range all {
		bySampler[m.SamplerName] = append(bySampler[m.SamplerName], m)
	}
	for _, m := range all {
		if best[m.SamplerName] == nil {
			best[m.SamplerName] = s.ScheduleLocal(plan.Key{}, func() *pipeline.Task {
				var inputs []pipeline.Output
				for _, rival := range bySampler[m.SamplerName] {
					inputs = append(inputs, rival.work.Outputs(looScores)...)
				}
				return bestLOOKind.Task(struct{}{}, inputs...)
			})
		}
		s.ScheduleLocal(m.Key, func() *pipeline.Task {
			return looKind.Task(len(bySampler[m.SamplerName]), slices.Concat(best[m.SamplerName].Outputs(looScores), m.work.Outputs(looScores))...)
		}, results.Rows{Output: results.LOO, Columns: looColumns, Count: m.Replicates}, results.Rows{Output: results.LOORows, Columns: looRowColumns, Count: m.Replicates})
	}
}

// The task writes the best score of each contest.
var bestLOOKind = pipeline.Register("best loo", func(_ context.Context, job *pipeline.Job, _ struct{}) error {
	var winners []*looScore
	places := map[contest]int{}
	err := readLOOScores(job, 0, job.Inputs(), func(s *looScore) {
		place, seen := places[s.contest()]
		if !seen {
			place, places[s.contest()], winners = len(winners), len(winners), append(winners, s)
		}
		if best := winners[place]; s.Total() > best.Total() || math.IsNaN(best.Total()) {
			s.rivals, winners[place] = best.rivals, s
		}
		winners[place].rivals++
	})
	for i := 0; i < len(winners) && err == nil; i++ {
		_, err = job.Output(looScores).Write(state.Append(nil, winners[i]))
	}
	return err
})

// The first input holds the winners, and the others one cell's scores. The spec counts the cells of its sampler.
var looKind = pipeline.Register("loo", func(_ context.Context, job *pipeline.Job, cells int) error {
	winners := map[contest]*looScore{}
	if err := readLOOScores(job, 0, 1, func(s *looScore) { winners[s.contest()] = s }); err != nil {
		return err
	}
	t := looTables{totals: table.NewWriter(job.Output(results.LOO), looColumns), rows: table.NewWriter(job.Output(results.LOORows), looRowColumns)}
	if err := readLOOScores(job, 1, job.Inputs(), func(s *looScore) { t.add(s, winners[s.contest()]) }); err != nil {
		return err
	}
	if t.unreliable > 0 {
		job.Warn(fmt.Sprintf("loo is unreliable, and likely too high: Pareto k is above %.2g in %d of %d rows, and reaches %.2f in row %d. Such a row moves the posterior much: "+
			"check it, give the errors heavier tails, or sum out a parameter that only it informs.", t.limit, t.unreliable, t.all, t.worst.ParetoK, t.worst.Number))
	}
	if t.alone && cells > 1 {
		job.Tell(pipeline.Message{Level: pipeline.Note, Text: "loo has no difference, since no other model has the same values left of ~ in the same rows."})
	}
	return cmp.Or(t.totals.Close(), t.rows.Close())
})

// looTables writes one cell's rows of both tables, and keeps count of what the user should be told.
type looTables struct {
	totals, rows *table.Writer

	// Of all the rows, so many have a Pareto k above the limit.
	all, unreliable int
	limit           float64
	worst           metrics.LeftOutRow
	// alone is set if some replicate had no other model to be compared with.
	alone bool
}

func (t *looTables) add(s, best *looScore) {
	var own, differences stats.Moments
	effective, highest, unreliable := 0.0, math.NaN(), 0
	t.limit = diagnostics.ReliableK(s.Draws)
	for i, row := range s.Rows {
		t.rows.Row(s.replicate, row.Line, row.Number, row.LogDensity, row.ParetoK)
		own.Add(row.LogDensity)
		differences.Add(row.LogDensity - best.Rows[i].LogDensity)
		if effective += row.Fitted - row.LogDensity; math.IsNaN(highest) || row.ParetoK > highest {
			highest = row.ParetoK
		}
		if row.ParetoK > t.limit {
			unreliable++
		}
		if row.ParetoK > t.worst.ParetoK {
			t.worst = row
		}
	}
	difference, differenceSE := s.Total()-best.Total(), errorOfSum(differences)
	if best.rivals == 1 {
		t.alone, difference, differenceSE = true, math.NaN(), math.NaN()
	}
	t.all, t.unreliable = t.all+len(s.Rows), t.unreliable+unreliable
	t.totals.Row(s.replicate, len(s.Rows), s.Total(), errorOfSum(own), effective, difference, differenceSE, highest, unreliable)
}

// errorOfSum is the standard error of the sum of independent values.
func errorOfSum(values stats.Moments) float64 { return math.Sqrt(values.Count * values.Variance()) }
