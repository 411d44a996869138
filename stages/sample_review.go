package stages

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/stages/internal/cells"
	"github.com/roadrunner/roadrunner/stages/internal/chains"
	"github.com/roadrunner/roadrunner/stages/internal/plan"
)

// A trouble is a way in which the chains of a race's cell mix poorly.
type trouble struct {
	level        pipeline.Level
	gravity      int
	what, advice string
	// judge returns how badly a cell has the trouble, or 0 if it has not, and the evidence.
	judge func(chainReview) (severity float64, evidence string)
}

// A chainReview is one row of a sample stage's main table.
type chainReview struct {
	replicates, stuck, disagreeing int64
	rhat                           float64
	variable                       string
}

// disagreeingShare of a cell's replicates must disagree, since among many a few always do.
const disagreeingShare = 0.1

// troubles lists the gravest first. Poor mixing is what a race measures, so only chains that do not move at all get a warning.
var troubles = []trouble{
	{
		pipeline.Warning, chains.Stuck,
		"chains are stuck", "They hardly ever accept a move: try a smaller covariance or another start, or make a noisy density less noisy.",
		func(r chainReview) (float64, string) { return r.share(r.stuck, 0) },
	},
	{
		pipeline.Note, chains.MissedMode,
		"each replicate saw only a part of the target", "The metrics include that error.",
		func(r chainReview) (float64, string) {
			if r.rhat > chains.RhatLimit {
				return r.rhat, fmt.Sprintf("R-hat %.2f between them for %s", r.rhat, r.variable)
			}
			return 0, ""
		},
	},
	{
		pipeline.Note, chains.Unconverged,
		"chains mixed slowly", "The metrics include that error.",
		func(r chainReview) (float64, string) { return r.share(r.disagreeing, disagreeingShare) },
	},
}

// share judges a trouble that n replicates have, if they are at least the share least of all.
func (r chainReview) share(n int64, least float64) (float64, string) {
	if share := float64(n) / float64(r.replicates); share >= least {
		return share, fmt.Sprintf("%d of %d replicates", n, r.replicates)
	}
	return 0, ""
}

// warnOfTrouble schedules the task that reads the reviews of all the stage's cells.
func warnOfTrouble(s *plan.Stage, reviews []*plan.Work) {
	s.ScheduleLocal(plan.Key{}, func() *pipeline.Task {
		var cells []string
		var inputs []pipeline.Output
		for _, w := range reviews {
			cells, inputs = append(cells, w.String()), append(inputs, w.Outputs(results.Main)...)
		}
		return warningKind.Task(cells, inputs...)
	})
}

// A finding is a cell in trouble.
type finding struct {
	severity float64
	text     string
}

// The spec names the cell of each input. A cell counts under its gravest trouble only, unless that is
// a warning about a few of its replicates, which does not explain what the others did.
var warningKind = pipeline.Register("warnings", func(_ context.Context, job *pipeline.Job, cells []string) error {
	findings := make([][]finding, len(troubles))
	for i, cell := range cells {
		row, err := table.Read(job.Input(i))
		if err != nil {
			return err
		}
		variable := sheet.Printable(column.Labelled(column.Variable.Of(row)[0], column.VariableLabel.Of(row)[0]))
		review := chainReview{column.Replicates.Of(row)[0], column.Stuck.Of(row)[0], column.Disagreeing.Of(row)[0], column.Rhat.Of(row)[0], variable}
		for j, t := range troubles {
			if severity, evidence := t.judge(review); severity > 0 {
				findings[j] = append(findings[j], finding{severity, cell + " (" + evidence + ")"})
				if t.level == pipeline.Note || 2*review.stuck > review.replicates {
					break
				}
			}
		}
	}
	for j, t := range troubles {
		if len(findings[j]) > 0 {
			job.Tell(pipeline.Message{Level: t.level, Gravity: t.gravity, Text: t.tell(findings[j], len(cells))})
		}
	}
	return nil
})

// namedCells is how many cells a message names.
const namedCells = 3

func (t trouble) tell(findings []finding, cells int) string {
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.severity, a.severity) })
	var worst []string
	for _, f := range findings[:min(len(findings), namedCells)] {
		worst = append(worst, f.text)
	}
	if len(findings) <= namedCells {
		return fmt.Sprintf("%s in %s. %s", t.what, strings.Join(worst, ", "), t.advice)
	}
	return fmt.Sprintf("%s in %d of %d cells, most of all in %s. %s The stage's own table lists every cell.", t.what, len(findings), cells, strings.Join(worst, ", "), t.advice)
}

// review schedules the ensemble's row of the stage's main table.
func review(s *plan.Stage, e *cells.Ensemble) *plan.Work {
	variables := e.Target.Variables()
	writes := []results.Rows{{Output: results.Main, Columns: chains.ReviewColumns, Count: 1}}
	if e.Fit != nil {
		writes[0].Columns = chains.FitReviewColumns
		writes = append(writes, results.Rows{Output: results.Posterior, Columns: chains.PosteriorColumns, Count: e.Count * len(variables)})
		writes = append(writes, chains.SketchTables...)
	}
	return s.ScheduleLocal(e.Key, func() *pipeline.Task {
		return chains.Review{
			Replicates: e.Count, Chains: len(e.Starts), Budget: e.Allowance(),
			Variables: variables, Labels: forward.LabelsOf(e.Target.Target), Varying: e.Target.Traits().Varying, Fit: e.Fit, Output: results.Main,
		}.Task(e.Work.Outputs(chains.Outcomes))
	}, writes...)
}
