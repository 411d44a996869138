package chains

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// The limits beyond which a cell's chains are not to be trusted.
const (
	// stuckAcceptance is far below what any sampler aims for.
	stuckAcceptance = 0.01
	// RhatLimit is for the R-hat of means and variances.
	RhatLimit = convergence.ClassicRhatLimit
	// spreadLimit is a tenfold difference in sd, far beyond chance where there is a variance.
	spreadLimit = 100
	// leastSpent is the share of a budget that a replicate must use for a race to be fair.
	leastSpent = 0.95
)

// The gravities of a review's messages. Any other message has 0.
const (
	Unconverged = iota + 1
	Improper
	MissedMode
	Stuck
)

// ReviewColumns is the schema of a review's output, which has one row.
var ReviewColumns = table.NewSchema(column.Replicates, column.Failed, column.Stuck, column.Disagreeing, column.Rhat, column.Variable, column.VariableLabel)

// FitReviewColumns is that of a fit's.
var FitReviewColumns = append(slices.Clone(ReviewColumns), column.Unconverged.Field())

// A Review looks over all the outcomes of a cell, for chains that are stuck or disagree.
// It reads no metric, so that any two runs can be compared by their reviews.
type Review struct {
	Replicates int      `json:"replicates"`
	Chains     int      `json:"chains"`
	Variables  []string `json:"variables"`
	Labels     []string `json:"labels"`
	// Varying is set if the replicates have targets of their own, and so need not agree.
	Varying bool `json:"varying"`
	Fit     *Fit `json:"fit"`
	// Budget is the evaluations that each replicate may take, or 0.
	Budget int `json:"budget"`
	// Output names the task's output.
	Output string `json:"output"`
}

var reviewKind = pipeline.Register("review", runReview)

// Task returns the task that reviews the outcomes of the cell's shards.
func (r Review) Task(outcomes []pipeline.Output) *pipeline.Task {
	return reviewKind.Task(r, outcomes...)
}

// An UndefinedTally counts a cell's proposals whose log density was NaN.
type UndefinedTally struct {
	count       int
	first       string
	evaluations float64
}

// Add takes in those of a replicate.
func (t *UndefinedTally) Add(o Outcome) {
	t.count, t.first = t.count+o.Undefined, cmp.Or(t.first, o.FirstUndefined)
	if len(o.Summaries) > 0 {
		t.evaluations += o.Final().Evaluations
	}
}

// commonUndefined is the share of the evaluations from which they cast doubt on the draws.
const commonUndefined = 0.001

// Warn tells of them, if there were any, and only in a note if they were rare.
func (t *UndefinedTally) Warn(job *pipeline.Job) {
	if t.count == 0 {
		return
	}
	text := fmt.Sprintf("the log density was NaN at %d proposals, which were rejected; one was %s", t.count, t.first)
	if share := float64(t.count) / max(t.evaluations, float64(t.count)); share < commonUndefined {
		job.Tell(pipeline.Message{Level: pipeline.Note, Text: text})
	} else {
		job.Warn(fmt.Sprintf("%s. They are %.1f%% of the evaluations, and the results leave out any mass that lies there", text, 100*share))
	}
}

const flatNeck = "the mass does not fall as a scale nears 0, so the target may be improper; give each scale a prior such as half_normal, not 1/x or a very vague gamma"

// findings tallies a cell's outcomes.
type findings struct {
	Review
	finished, stuck, disagreeing, level int
	// frugal counts the replicates that left much of their budget.
	frugal    int
	undefined UndefinedTally
	// across compares the replicates with each other, for each variable.
	across []stats.Groups
	// fit is nil in a race.
	fit *fitReview
}

func runReview(_ context.Context, job *pipeline.Job, r Review) error {
	f := findings{Review: r}
	if !r.Varying {
		f.across = make([]stats.Groups, len(r.Variables))
	}
	if r.Fit != nil {
		f.fit = newFitReview(r, job)
	}
	for i := range job.Inputs() {
		outcomes, err := ReadOutcomes(job.Input(i))
		if err != nil {
			return err
		}
		for _, o := range outcomes {
			f.add(o)
			if err := r.writeSketches(job, o); err != nil {
				return err
			}
		}
	}
	rhat, worst := f.worstAcross()
	if f.fit != nil {
		f.fit.tell(job, rhat, worst)
	}
	f.undefined.Warn(job)
	if f.frugal > 0 {
		job.Warn(fmt.Sprintf("%d of %d replicates used under %.0f%% of their %d evaluations, so the race is unfair to this sampler; have it use them all", f.frugal, r.Replicates, 100*leastSpent, r.Budget))
	}
	if f.level > 0 {
		job.Tell(pipeline.Message{Level: pipeline.Warning, Gravity: Improper, Text: fmt.Sprintf("in %d of %d replicates %s", f.level, r.Replicates, flatNeck)})
	}
	var variable, label string
	if worst >= 0 {
		variable, label = r.Variables[worst], r.Labels[worst]
	}
	if f.fit == nil {
		out := table.NewWriter(job.Output(r.Output), ReviewColumns)
		out.Row(f.finished, r.Replicates-f.finished, f.stuck, f.disagreeing, rhat, variable, label)
		return out.Close()
	}
	out := table.NewWriter(job.Output(r.Output), FitReviewColumns)
	out.Row(f.finished, r.Replicates-f.finished, f.stuck, f.disagreeing, rhat, variable, label, f.fit.unconverged)
	return errors.Join(out.Close(), f.fit.out.Close())
}

func (f *findings) add(o Outcome) {
	final := o.Final()
	f.finished++
	f.undefined.Add(o)
	if f.fit != nil {
		f.fit.add(o)
	}
	if o.LowestAcceptance < stuckAcceptance {
		f.stuck++
	}
	if final.Evaluations < leastSpent*float64(f.Budget) {
		f.frugal++
	}
	if o.Level {
		f.level++
	}
	if o.Rhat > RhatLimit || o.SpreadRatio > spreadLimit {
		f.disagreeing++
	}
	n := float64(f.Chains * final.Kept)
	for v := range f.across {
		f.across[v].Add(stats.Moments{Count: n, Mean: final.Estimate[v], Scatter: final.Variance[v] * (n - 1)})
	}
}

// worstAcross returns the largest R-hat with each replicate as a chain, and its variable or -1.
func (f *findings) worstAcross() (worst float64, variable int) {
	worst, variable = math.NaN(), -1
	for v, replicates := range f.across {
		if rhat := replicates.Rhat(); !math.IsNaN(rhat) && !(rhat <= worst) {
			worst, variable = rhat, v
		}
	}
	return worst, variable
}
