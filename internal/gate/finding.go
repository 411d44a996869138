package gate

import "slices"

// A Verdict says what became of a cell.
type Verdict string

// The verdicts that fail the gate.
const (
	Regressed Verdict = "regressed"
	Missing   Verdict = "missing"
	Untested  Verdict = "untestable"
)

// The verdicts that pass it.
const (
	Improved  Verdict = "improved"
	Agrees    Verdict = "within noise"
	Unchanged Verdict = "unchanged"
	Added     Verdict = "new"
	Reported  Verdict = "not gated"
)

// verdicts lists them all, the worst first.
var verdicts = []Verdict{Regressed, Missing, Untested, Improved, Added, Agrees, Unchanged, Reported}

// Fails reports whether the verdict fails the gate.
func (v Verdict) Fails() bool { return v == Regressed || v == Missing || v == Untested }

// A Finding is the verdict on one key. A number that does not apply is NaN.
type Finding struct {
	Key
	Verdict             Verdict
	Baseline, Candidate float64
	// Change and Detectable, the smallest change seen 9 times in 10, are shares
	// of the baseline's mean absolute value.
	Change, Detectable float64
}

// A Report is the outcome of [Compare].
type Report struct {
	// Identical is whether all tables have the same bytes.
	Identical bool
	// Cells has a finding for each metric of each cell, and Pools for each metric of each sampler.
	Cells, Pools []Finding
	// Others has the new failures, and the changed tables that no metric speaks for.
	Others []Finding
	Times  []Finding
}

func (r *Report) findings() []Finding { return slices.Concat(r.Others, r.Pools, r.Cells, r.Times) }

// Failures returns the findings that fail the gate.
func (r *Report) Failures() []Finding {
	return slices.DeleteFunc(r.findings(), func(f Finding) bool { return !f.Verdict.Fails() })
}
