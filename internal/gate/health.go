package gate

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/table"
)

// troubles lists the columns of a review that count the replicates in trouble. A stage may lack some.
var troubles = []table.Int{column.Failed, column.Stuck, column.Disagreeing, "unconverged"}

// matchReviews gives the tests of the chains' health, and findings for the replicates that were lost.
func matchReviews(baseline, candidate []Review) (tests []test, lost []Finding) {
	var tallies []tally
	for a, b := range join(baseline, candidate, func(r Review) Key { return r.Key }) {
		if a == nil {
			continue
		}
		if b == nil {
			b = &Review{Rhat: math.NaN()}
		}
		if b.Replicates < a.Replicates {
			f := plain(a.withMetric(string(column.Replicates)), Missing, float64(a.Replicates), float64(b.Replicates))
			f.Detail = "lost replicates " + spellRun(b.Replicates, a.Replicates-1)
			lost = append(lost, f)
		}
		for _, trouble := range troubles {
			t := tally{a.withMetric(string(trouble)), rule{gated: true}, a.Troubled[string(trouble)], b.Troubled[string(trouble)]}
			switch {
			case t.baseline.Of == 0 || t.candidate.Of == 0:
			case trouble == column.Failed:
				tests = append(tests, failures{t, b.Failed})
			default:
				tests, tallies = append(tests, t), append(tallies, t)
			}
		}
		if b.Rhat > rhatLimit && !math.IsNaN(a.Rhat) {
			tests = append(tests, discord{*a, *b})
		}
	}
	return append(tests, poolTallies(tallies)...), lost
}

// poolTallies sums each sampler's tallies over the cases of a target, whose streams are independent.
func poolTallies(tallies []tally) (pools []test) {
	pooled := func(t tally) Key {
		t.Case = allCases
		return t.Key
	}
	for _, cells := range grouping.By(tallies, pooled) {
		sum := tally{Key: cells.Key, rule: cells.Items[0].rule}
		for _, t := range cells.Items {
			sum.baseline, sum.candidate = sum.baseline.plus(t.baseline), sum.candidate.plus(t.candidate)
		}
		if len(cells.Items) > 1 {
			pools = append(pools, sum)
		}
	}
	return pools
}

// failures is the tally of failed replicates. One is enough to fail a run, so a first one needs no test.
type failures struct {
	tally
	replicates []int
}

func (t failures) judge(falseAlarms, family float64) Finding {
	f := t.tally.judge(falseAlarms, family)
	if t.baseline.Count == 0 && t.candidate.Count > 0 {
		f.Verdict = Regressed
	}
	if len(t.replicates) > 0 {
		f.Detail = "lost replicates " + spellReplicates(t.replicates)
	}
	return f
}

const (
	// rhatLimit is the R-hat above which a run warns that its replicates disagree.
	rhatLimit = 1.1
	// settledRhat is an R-hat below which differences mean nothing.
	settledRhat = 1.001
	// leastDiscord is a tenfold spread. Chains that mix poorly have means with
	// heavier tails than the F test assumes, and reach lesser ratios by chance.
	leastDiscord = 100
)

// A discord is a cell whose replicates disagree with each other in the candidate.
type discord struct{ baseline, candidate Review }

func (d discord) spends() bool { return d.baseline.Rhat != d.candidate.Rhat }

// judge makes an F test, since R-hat² − 1 is about the variance of the
// replicates' means, in units of the variance within a replicate.
func (d discord) judge(falseAlarms, family float64) Finding {
	f := plain(d.baseline.withMetric("rhat between replicates"), Agrees, d.baseline.Rhat, d.candidate.Rhat)
	before := max(f.Baseline, settledRhat)
	ratio := (f.Candidate*f.Candidate - 1) / (before*before - 1)
	null := distuv.F{D1: float64(d.candidate.Replicates - 1), D2: float64(d.baseline.Replicates - 1)}
	switch {
	case !d.spends():
		f.Verdict = Unchanged
	case ratio > leastDiscord && (math.IsInf(ratio, 1) || null.Survival(ratio) < falseAlarms/family):
		f.Verdict, f.Detail = Regressed, "the replicates disagree with each other"
	}
	return f
}

func (r Review) stuck() Share { return r.Troubled[string(column.Stuck)] }

// denyStuckImprovements takes back the improvements of a cell or pool with
// stuck chains, since one that is frozen at the truth has no error.
func denyStuckImprovements(findings []Finding, candidate []Review) {
	stuck := map[Key]bool{}
	for _, r := range candidate {
		if r.stuck().Count > 0 {
			stuck[r.cell()], stuck[Key{Case: allCases, Sampler: r.Sampler}] = true, true
		}
	}
	for i, f := range findings {
		if f.Verdict == Improved && stuck[f.cell()] {
			findings[i].Verdict, findings[i].Detail = Moved, "chains are stuck"
		}
	}
}

// stuckBaseline cautions against a baseline whose chains are stuck.
func stuckBaseline(reviews []Review) []string {
	var stuck Share
	for _, r := range reviews {
		stuck = stuck.plus(r.stuck())
	}
	if stuck.Count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The baseline has stuck chains in %d of %d replicates, whose metrics are no standard to hold a run to.", stuck.Count, stuck.Of)}
}

// spellReplicates names rising replicates by their first few runs of neighbours.
func spellReplicates(replicates []int) string {
	const mostRuns = 8
	var runs []string
	for len(replicates) > 0 && len(runs) < mostRuns {
		n := 1
		for n < len(replicates) && replicates[n] == replicates[0]+n {
			n++
		}
		runs, replicates = append(runs, spellRun(replicates[0], replicates[n-1])), replicates[n:]
	}
	if len(replicates) > 0 {
		runs = append(runs, fmt.Sprintf("and %d more", len(replicates)))
	}
	return strings.Join(runs, ", ")
}

func spellRun(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return fmt.Sprint(first, " to ", last)
}
