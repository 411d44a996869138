package chains

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/convergence"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/table"
	"github.com/roadrunner/roadrunner/pipeline"
)

// PosteriorColumns is the schema of the output [results.Posterior].
var PosteriorColumns = table.NewSchema(column.Replicate, column.Variable, column.VariableLabel,
	column.Mean, column.SD, column.Q025, column.Median, column.Q975, column.Rhat, column.ESSBulk, column.ESSTail)

// A fitReview writes the posteriors of a cell's replicates, and tells the gravest of their troubles.
type fitReview struct {
	Review
	out *table.Writer

	unconverged, imprecise int
	// worst is the replicate that is farthest from converging, and vaguest is one whose sd is not known well.
	worst, vaguest Outcome
}

func newFitReview(r Review, job *pipeline.Job) *fitReview {
	return &fitReview{Review: r, out: table.NewWriter(job.Output(results.Posterior), PosteriorColumns)}
}

func (f *fitReview) add(o Outcome) {
	final, unknown := o.Final(), math.NaN()
	for v, name := range f.Variables {
		m := Marginal{Lower: unknown, Median: unknown, Upper: unknown}
		if m.Rhat, m.BulkESS, m.TailESS = unknown, unknown, unknown; v < len(o.Posterior.Marginals) {
			m = o.Posterior.Marginals[v]
		}
		f.out.Row(final.Replicate, name, f.Labels[v], finite(final.Estimate[v]), finite(math.Sqrt(final.Variance[v])), m.Lower, m.Median, m.Upper, m.Rhat, m.BulkESS, m.TailESS)
	}
	switch {
	case !o.Posterior.converged():
		if f.unconverged++; f.unconverged == 1 || o.Posterior.graverThan(f.worst.Posterior) {
			f.worst = o
		}
	case len(o.Posterior.imprecise()) > 0:
		f.imprecise, f.vaguest = f.imprecise+1, o
	}
}

// finite makes an infinite mean null, as the metrics do.
func finite(x float64) float64 { return x + float64(0*x) }

// graverThan puts chains in different modes first, and then those that disagree most.
func (p Posterior) graverThan(other Posterior) bool {
	rhat := func(p Posterior) float64 {
		return slices.MaxFunc(p.Marginals[:p.Parameters], func(a, b Marginal) int { return cmp.Compare(a.badness(), b.badness()) }).badness()
	}
	return cmp.Or(cmp.Compare(p.LogDensityGap, other.LogDensityGap), cmp.Compare(rhat(p), rhat(other))) > 0
}

// badness is R-hat, which a chain that never moved makes infinite.
func (m Marginal) badness() float64 {
	if math.IsNaN(m.Rhat) {
		return math.Inf(1)
	}
	return m.Rhat
}

// worstFirst lists the parameters that have not converged.
func (p Posterior) worstFirst() (variables []int) {
	for v, m := range p.Marginals[:p.Parameters] {
		if !m.Converged() {
			variables = append(variables, v)
		}
	}
	slices.SortStableFunc(variables, func(a, b int) int { return cmp.Compare(p.Marginals[b].badness(), p.Marginals[a].badness()) })
	return variables
}

func (f *fitReview) name(v int) string {
	return sheet.Printable(column.Labelled(f.Variables[v], f.Labels[v]))
}

// tell reports the cell's troubles, the gravest first. They fail an automatic fit, and are warnings in any other.
// The replicates disagree by this R-hat, in that variable.
func (f *fitReview) tell(job *pipeline.Job, rhat float64, variable int) {
	level := pipeline.Warning
	if f.Fit.Automatic {
		level = pipeline.Failure
	}
	report := func(gravity int, text string) { job.Tell(pipeline.Message{Level: level, Gravity: gravity, Text: text}) }
	if rhat > RhatLimit && f.unconverged < f.Replicates {
		report(MissedMode, fmt.Sprintf("the replicates found different posteriors (R-hat %.2f between them for %s), so some have missed a mode; %s", rhat, f.name(variable), modesAdvice))
	}
	if f.unconverged > 0 {
		report(f.gravity(), f.whyUnconverged())
	}
	if f.imprecise > 0 {
		p := f.vaguest.Posterior
		job.Warn(fmt.Sprintf("%sthe sd is known only to %s, since rare draws make up most of it; there may be no finite mean or sd, so go by the median and the interval",
			f.among(f.imprecise, f.vaguest), describeFirst(p.imprecise(), func(v int) string { return fmt.Sprintf("±%.0f%% for %s", 100*p.Marginals[v].SDError, f.name(v)) })))
	}
}

func (f *fitReview) gravity() int {
	if f.worst.Posterior.LogDensityGap > 0 {
		return MissedMode
	}
	return Unconverged
}

// among begins a message about a trouble that so many replicates have, with the evidence of one.
func (f *fitReview) among(count int, example Outcome) string {
	if f.Replicates == 1 {
		return ""
	}
	return fmt.Sprintf("in %d of %d replicates, such as replicate %d, ", count, f.Replicates, example.Final().Replicate)
}

const modesAdvice = "give a larger search, narrower bounds or priors, or starts near the mode that you mean"

// namedVariables is how many variables a message names.
const namedVariables = 3

// describeFirst describes the first few variables, and counts the rest.
func describeFirst(variables []int, describe func(v int) string) string {
	var phrases []string
	for _, v := range variables[:min(len(variables), namedVariables)] {
		phrases = append(phrases, describe(v))
	}
	if more := len(variables) - namedVariables; more > 0 {
		phrases = append(phrases, fmt.Sprintf("and so on for %d more", more))
	}
	return strings.Join(phrases, ", ")
}

func (f *fitReview) whyUnconverged() string {
	p := f.worst.Posterior
	evidence := describeFirst(p.worstFirst(), func(v int) string {
		if m := p.Marginals[v]; !math.IsNaN(m.Rhat) {
			return fmt.Sprintf("%s has R-hat %.3f and ESS %.0f", f.name(v), m.Rhat, min(m.BulkESS, m.TailESS))
		}
		return f.name(v) + " never moved in some chain"
	})
	var reasons []string
	if evidence != "" {
		reasons = append(reasons, fmt.Sprintf("%s, where R-hat must be below %g and ESS above %d", evidence, convergence.RhatLimit, convergence.LeastESS))
	}
	if p.diverges() {
		reasons = append(reasons, fmt.Sprintf("%.1f%% of the trajectories diverged, where %g%% may", 100*p.Divergent, 100*divergentLimit))
	}
	if p.Climb > 0 {
		reasons = append(reasons, fmt.Sprintf("a chain was still climbing after the burn-in, from %.0f below the later log densities", p.Climb))
	}
	length := ""
	if f.Fit.Automatic {
		length = fmt.Sprintf(" in %d steps each, the most that this fit may take", f.worst.Steps)
	}
	return fmt.Sprintf("%sthe chains have not converged%s: %s. %s", f.among(f.unconverged, f.worst), length, strings.Join(reasons, "; "), f.advice())
}

func (f *fitReview) advice() string {
	switch gap := f.worst.Posterior.LogDensityGap; {
	case gap > 0:
		return fmt.Sprintf("They sit in different modes, whose log densities lie %.0f apart: %s.", gap, modesAdvice)
	case f.worst.Posterior.diverges():
		return "They may have missed a narrow region: write a hierarchical model non-centred, and a constraint as a bound."
	case f.worst.LowestAcceptance < stuckAcceptance:
		return "A chain hardly ever accepts a move: make a noisy density less noisy, or write a narrow constraint as a bound or a parameter less."
	case f.Fit.Automatic:
		return "The posterior may be improper, or the data may not tell some parameters apart: give each a proper prior, write a hierarchical model non-centred, or give iterations to see the chains."
	case f.Budget > 0:
		return "Give more evaluations, or leave them out, so that the fit runs until it has converged."
	default:
		return "Run longer, or leave iterations out, so that the fit runs until it has converged."
	}
}
