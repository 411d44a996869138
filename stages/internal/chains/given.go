package chains

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/lanes"
	"github.com/roadrunner/roadrunner/pipeline"
)

// Given is the output of a task that gives draws which were made elsewhere. It holds every kept draw,
// in the [DrawColumns], sorted by replicate, chain and iteration. The chains of a replicate are equally
// long, and a replicate that failed has no rows. A checkpoint covers the draws up to its iteration.
const Given = "given"

// Given draws may have further columns: how many evaluations and gradients the replicate had taken by each draw.
const (
	Evaluations = table.Float("evaluations so far")
	Gradients   = table.Float("gradients so far")
)

var summariseKind = pipeline.Register("summarise", func(ctx context.Context, job *pipeline.Job, shard Shard) error {
	w, err := newWorker(job, shard)
	if err != nil {
		return err
	}
	columns := append(stateColumns(w.variables), column.Iteration.Field(), Evaluations.Field(), Gradients.Field())
	for t, err := range traces(job, job.Input(0), columns) {
		if err == nil {
			err = errors.Join(w.summariseTrace(t), w.keepTrace(t), ctx.Err())
		}
		if err != nil {
			return err
		}
	}
	return w.closeTables()
})

// SummariseTask returns the task that makes of the shard's given draws what [Run] makes of its own: the
// [Outcomes], and the tables of the draws to keep.
func (s Shard) SummariseTask(given pipeline.Output) *pipeline.Task {
	s.Sampler = Settings{}.Sampler
	return s.Target.BuiltBy(summariseKind.Task(s, given))
}

// summariseTrace writes the outcome of a trace, whose last columns are the iteration, the evaluations and the gradients.
func (w *worker) summariseTrace(t *trace) error {
	iterations, evaluations, gradients := make([]float64, t.length()), make([]float64, t.length()), make([]float64, t.length())
	if err := errors.Join(t.read(iterations, len(t.columns)-3, 0, 0), t.read(evaluations, len(t.columns)-2, 0, 0), t.read(gradients, len(t.columns)-1, 0, 0)); err != nil {
		return err
	}
	parameters := len(forward.SpaceOf(w.target).Names())
	chains := newObservations(t.chains, len(w.variables))
	sums, o := newTotals(chains, t.length(), false), Outcome{Steps: t.length()}
	for _, checkpoint := range w.Checkpoints {
		kept, _ := slices.BinarySearch(iterations, float64(checkpoint)+0.5)
		if err := t.play(chains, parameters, Range{sums.steps, kept - sums.steps}, func() { sums.record(chains) }); err != nil {
			return err
		}
		s := Summary{Summary: sums.summary(0), Kept: kept}
		s.Replicate, s.Evaluations, s.Gradients, s.Last = t.replicate, math.NaN(), math.NaN(), lanes.NewVec(len(w.variables), math.NaN())
		if kept > 0 {
			s.Evaluations, s.Gradients, s.Last = evaluations[kept-1], gradients[kept-1], chains[0].Variables.Column(nil, 0)
		}
		// The step that led to the first draw is not known.
		moves := float64(kept-1) / float64(kept)
		s.Acceptance, s.Jump = s.Acceptance/moves, s.Jump/moves
		o.Summaries = append(o.Summaries, s)
	}
	o.LowestAcceptance, o.Rhat, o.SpreadRatio = sums.lowestAcceptance(0), sums.splitRhat(0), sums.spreadRatio(0, parameters)
	return writeOutcomes(w.job.Output(Outcomes), []Outcome{o})
}

// keepTrace writes those of a trace's draws that the shard keeps.
func (w *worker) keepTrace(t *trace) error {
	if w.tables[results.Draws] == nil || t.replicate >= w.Keep.Replicates {
		return nil
	}
	for chain := range t.chains {
		for draws := range t.stretches(Range{Count: t.length()}) {
			all, err := t.stretch(chain, draws)
			if err != nil {
				return err
			}
			s, thin := stretch{replicate: t.replicate, chain: chain}, w.Keep.Thin
			s.Mat = lanes.NewMat(1+len(w.variables), (draws.First+draws.Count)/thin-draws.First/thin)
			for lane := range s.Width() {
				i := thin - 1 - draws.First%thin + lane*thin
				for row := range s.Rows() {
					s.Row(row)[lane] = all.Row(row)[i]
				}
				s.iterations = append(s.iterations, int64(all.Row(s.Rows())[i]))
			}
			if err := s.write(w); err != nil {
				return err
			}
		}
	}
	return nil
}
