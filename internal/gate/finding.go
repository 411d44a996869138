package gate

import (
	"math"
	"slices"
)

// A Verdict says what became of a cell.
type Verdict string

// The verdicts that fail the gate.
const (
	Regressed    Verdict = "regressed"
	Inconclusive Verdict = "inconclusive"
	Missing      Verdict = "missing"
	Untested     Verdict = "untestable"
)

// The verdicts that pass it.
const (
	Improved  Verdict = "improved"
	Moved     Verdict = "changed"
	Agrees    Verdict = "within noise"
	InTime    Verdict = "within limit"
	Unchanged Verdict = "unchanged"
	Added     Verdict = "new"
	Reported  Verdict = "not gated"
)

// verdicts lists them all, the worst first.
var verdicts = []Verdict{Regressed, Inconclusive, Missing, Untested, Improved, Moved, Added, Agrees, InTime, Unchanged, Reported}

// Fails reports whether the verdict fails the gate.
func (v Verdict) Fails() bool {
	return v == Regressed || v == Inconclusive || v == Missing || v == Untested
}

// A Finding is the verdict on one key. A number that does not apply is NaN.
type Finding struct {
	Key
	// Label is that of the variable, if it has one.
	Label               string
	Verdict             Verdict
	Baseline, Candidate float64
	// Change and Detectable, the smallest change seen 9 times in 10, are shares
	// of the baseline's mean absolute value.
	Change, Detectable float64
	// Detail says what the numbers cannot, such as which replicates were lost.
	Detail string
}

// plain makes a finding that rests on no test.
func plain(key Key, verdict Verdict, baseline, candidate float64) Finding {
	return Finding{
		Key: key, Verdict: verdict, Baseline: baseline, Candidate: candidate,
		Change: (candidate - baseline) / math.Abs(baseline), Detectable: math.NaN(),
	}
}

// A Report is the outcome of [Compare].
type Report struct {
	Likeness    Likeness
	Differences []Difference
	// Cells has a finding for each metric of each cell, and Pools for each metric of each sampler.
	Cells, Pools []Finding
	// Health has the shares of replicates that are lost, in trouble or without a finite value.
	Health []Finding
	// Tables has the changed tables that no metric speaks for.
	Tables []Finding
	Times  []Finding
	// Cautions are sentences on what the verdicts are worth.
	Cautions []string
	names    stageNames
}

func (r *Report) findings() []Finding {
	return slices.Concat(r.Health, r.Tables, r.Pools, r.Cells, r.Times)
}

// Failures returns the findings that fail the gate.
func (r *Report) Failures() []Finding {
	return slices.DeleteFunc(r.findings(), func(f Finding) bool { return !f.Verdict.Fails() })
}
