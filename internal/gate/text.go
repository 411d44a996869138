package gate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results/column"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/stats"
)

const (
	// mostRows keeps a list readable, and within what GitHub takes as a summary.
	mostRows = 60
	// leastRows is the length to which changes within noise fill up the list of metrics.
	leastRows = 10
)

var openings = map[Likeness]string{
	Different:  "The runs differ.",
	SameValues: "The runs have the same values, though their tables' bytes differ.",
	SameBytes:  "The runs are identical: their tables have the same bytes.",
}

// Text is the report for a terminal or a log.
func (r *Report) Text() string {
	return r.frame(sheet.Text(r.sheets(), math.MaxInt))
}

// Markdown is the report with GitHub's tables.
func (r *Report) Markdown() string { return r.frame(sheet.Markdown(r.sheets())) }

func (r *Report) frame(tables string) string {
	opening := strings.Join(append([]string{openings[r.Likeness]}, r.Cautions...), " ")
	if tables != "" {
		tables += "\n"
	}
	return opening + "\n\n" + tables + r.conclusion() + "\n"
}

// conclusion says whether the gate passes, and counts the verdicts.
func (r *Report) conclusion() string {
	counts := map[Verdict]int{}
	for _, f := range r.findings() {
		counts[f.Verdict]++
	}
	var tally []string
	for _, v := range verdicts {
		if counts[v] > 0 && v != Reported {
			tally = append(tally, fmt.Sprint(counts[v], " ", v))
		}
	}
	outcome := "Passed"
	if len(r.Failures()) > 0 {
		outcome = "Failed"
	}
	if len(tally) == 0 {
		return outcome + "."
	}
	return outcome + ": " + strings.Join(tally, ", ") + "."
}

func (r *Report) sheets() []sheet.Sheet {
	all := []sheet.Sheet{r.differences(), r.health(), r.changes(), r.sensitivity(), list("Time per step", r.Times)}
	return slices.DeleteFunc(all, func(s sheet.Sheet) bool { return len(s.Rows) == 0 })
}

func (r *Report) differences() sheet.Sheet {
	text := func(name string, of func(Difference) string) field[Difference] {
		return field[Difference]{name, sheet.Words, of}
	}
	return tabulate("Settings and build that differ", r.Differences, []field[Difference]{
		text("stage", func(d Difference) string { return d.Stage }),
		text("sampler", func(d Difference) string { return d.Sampler }),
		text("setting", func(d Difference) string { return d.Setting }),
		text("baseline", func(d Difference) string { return d.Baseline }),
		text("candidate", func(d Difference) string { return d.Candidate }),
	})
}

// health also lists the stuck chains that are new but within noise, since the run warns of any.
func (r *Report) health() sheet.Sheet {
	return list("Replicates in trouble", worstFirst(r.Health, func(f Finding) bool {
		return f.notable() || f.Metric == string(column.Stuck) && f.Baseline == 0 && f.Candidate > 0
	}))
}

func (r *Report) changes() sheet.Sheet {
	all := slices.Concat(r.Tables, r.Pools, r.Cells)
	changes, noise := worstFirst(all, Finding.notable), worstFirst(all, func(f Finding) bool { return f.Verdict == Agrees })
	slices.SortStableFunc(noise, func(a, b Finding) int { return cmp.Compare(math.Abs(b.Change), math.Abs(a.Change)) })
	shown := min(len(noise), max(leastRows-len(changes), 0))
	s := list("What changed", append(changes, noise[:shown]...))
	if 0 < shown && shown < len(noise) {
		s.Notes = append(s.Notes, fmt.Sprintf("Of the %d changes within noise, these are the largest.", len(noise)))
	}
	if slices.ContainsFunc(changes, func(f Finding) bool { return f.Verdict == Untested }) {
		s.Notes = append(s.Notes, "To test a change, the gate needs a metrics stage, and finite values that vary over two or more replicates.")
	}
	return s
}

func (f Finding) notable() bool { return f.Verdict != Agrees && f.Verdict != Unchanged }

func worstFirst(findings []Finding, keep func(Finding) bool) []Finding {
	kept := slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !keep(f) })
	slices.SortStableFunc(kept, func(a, b Finding) int {
		return slices.Index(verdicts, a.Verdict) - slices.Index(verdicts, b.Verdict)
	})
	return kept
}

// sensitivity has a row for each metric that was tested.
func (r *Report) sensitivity() sheet.Sheet {
	s := sheet.Sheet{
		Title: "Smallest change that the gate would see 9 times in 10",
		Columns: []sheet.Column{
			{Name: "metric", Style: sheet.Words}, {Name: "median cell", Style: sheet.Numbers},
			{Name: "worst cell", Style: sheet.Numbers}, {Name: "worst pool", Style: sheet.Numbers},
		},
	}
	tested := slices.DeleteFunc(slices.Clone(r.Cells), func(f Finding) bool { return math.IsNaN(f.Detectable) })
	for _, metric := range grouping.Distinct(tested, func(f Finding) string { return f.Metric }) {
		cells, pools := detectable(r.Cells, metric), detectable(r.Pools, metric)
		row := []sheet.Cell{{Text: metric}}
		for _, share := range []float64{cells.Quantile(0.5), cells.Quantile(1), pools.Quantile(1)} {
			row = append(row, sheet.Cell{Text: percent("", share)})
		}
		s.Rows = append(s.Rows, row)
	}
	return s
}

func detectable(findings []Finding, metric string) stats.Sorted {
	var shares []float64
	for _, f := range findings {
		if f.Metric == metric {
			shares = append(shares, f.Detectable)
		}
	}
	return stats.Sort(shares)
}
