package gate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/stats"
)

// mostRows keeps the list of changes readable, and within what GitHub takes as a summary.
const mostRows = 60

// Text is the report for a terminal or a log.
func (r *Report) Text() string {
	return r.frame(sheet.Text(r.sheets(), math.MaxInt))
}

// Markdown is the report with GitHub's tables.
func (r *Report) Markdown() string { return r.frame(sheet.Markdown(r.sheets())) }

func (r *Report) frame(tables string) string {
	opening := "The runs differ."
	if r.Identical {
		opening = "The runs are identical: their tables have the same bytes."
	}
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
	all := []sheet.Sheet{r.changes(), r.sensitivity(), list("Time per step", r.Times)}
	return slices.DeleteFunc(all, func(s sheet.Sheet) bool { return len(s.Rows) == 0 })
}

func (r *Report) changes() sheet.Sheet {
	changes := slices.DeleteFunc(slices.Concat(r.Others, r.Pools, r.Cells), func(f Finding) bool {
		return f.Verdict == Agrees || f.Verdict == Unchanged
	})
	slices.SortStableFunc(changes, func(a, b Finding) int {
		return slices.Index(verdicts, a.Verdict) - slices.Index(verdicts, b.Verdict)
	})
	s := list("What changed", changes[:min(len(changes), mostRows)])
	if len(changes) > mostRows {
		s.Notes = append(s.Notes, fmt.Sprintf("And %d more; --junit lists them all.", len(changes)-mostRows))
	}
	if slices.ContainsFunc(changes, func(f Finding) bool { return f.Verdict == Untested }) {
		s.Notes = append(s.Notes, "To test a change, the gate needs a metrics stage, and finite values that vary over two or more replicates.")
	}
	return s
}

// A field is one column of a list of findings.
type field struct {
	name  string
	style sheet.Style
	text  func(Finding) string
}

var keyFields = []field{
	{"table", sheet.Words, func(f Finding) string { return f.Table }},
	{"target", sheet.Words, func(f Finding) string { return f.Target }},
	{"case", sheet.Words, func(f Finding) string { return f.Case }},
	{"sampler", sheet.Words, func(f Finding) string { return f.Sampler }},
	{"metric", sheet.Words, func(f Finding) string { return f.Metric }},
	{"variable", sheet.Words, func(f Finding) string { return f.Variable }},
	{"iteration", sheet.Numbers, func(f Finding) string {
		if f.Iteration == 0 {
			return ""
		}
		return strconv.FormatInt(f.Iteration, 10)
	}},
}

var resultFields = []field{
	{"baseline", sheet.Numbers, func(f Finding) string { return finite("%.4g", f.Baseline) }},
	{"candidate", sheet.Numbers, func(f Finding) string { return finite("%.4g", f.Candidate) }},
	{"change", sheet.Numbers, func(f Finding) string { return percent("+", f.Change) }},
	{"detectable", sheet.Numbers, func(f Finding) string { return percent("", f.Detectable) }},
	{"verdict", sheet.Words, func(f Finding) string { return string(f.Verdict) }},
}

// list has a row for each finding, and the columns that some finding fills.
func list(title string, findings []Finding) sheet.Sheet {
	s := sheet.Sheet{Title: title, Rows: make([][]sheet.Cell, len(findings))}
	for _, field := range slices.Concat(keyFields, resultFields) {
		if !slices.ContainsFunc(findings, func(f Finding) bool { return field.text(f) != "" }) {
			continue
		}
		s.Columns = append(s.Columns, sheet.Column{Name: field.name, Style: field.style})
		for i, f := range findings {
			s.Rows[i] = append(s.Rows[i], sheet.Cell{Text: field.text(f), Strong: field.name == "verdict" && f.Verdict.Fails()})
		}
	}
	return s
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

func finite(format string, x float64) string {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return ""
	}
	return fmt.Sprintf(format, x)
}

// percent gives two digits or more, with the flags of a format.
func percent(flags string, share float64) string {
	if math.Abs(share) < 0.1 {
		return finite("%"+flags+".2g%%", 100*share)
	}
	return finite("%"+flags+".0f%%", 100*share)
}
