package gate

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/roadrunner/roadrunner/internal/sheet"
	"github.com/roadrunner/roadrunner/internal/stats"
)

// Text is the history for a terminal or a log.
func (h *History) Text() string { return h.frame(sheet.Printable, sheet.Text(h.Sheets(), math.MaxInt)) }

// Markdown is the history with GitHub's tables.
func (h *History) Markdown() string { return h.frame(sheet.MarkdownText, sheet.Markdown(h.Sheets())) }

func (h *History) frame(escape func(string) string, tables string) string {
	blocks := []string{escape(h.Opening()) + "\n", tables, escape(h.Conclusion()) + "\n"}
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n")
}

// Opening says which runs there are, and which first differs.
func (h *History) Opening() string {
	last := len(h.Nights) - 1
	if last == 0 {
		return fmt.Sprintf("There is one run so far, %s.", h.Nights[0].Dir)
	}
	sentences := []string{fmt.Sprintf("%d runs, from %s to %s.", last+1, h.Nights[0].Dir, h.Nights[last].Dir)}
	switch changed := h.firstChanged(); {
	case changed < 0:
		sentences = append(sentences, "All have the same values as the first.")
	case len(h.Onsets) == 0:
		sentences = append(sentences, fmt.Sprintf("The values first change in %s, and no run differs from the first by more than noise.", h.name(changed)))
	case h.Onsets[0].Night == changed:
		sentences = append(sentences, fmt.Sprintf("The first to differ from the first run is %s.", h.name(changed)))
	default:
		sentences = append(sentences, fmt.Sprintf("The first to differ from the first run by more than noise is %s.", h.name(h.Onsets[0].Night)))
	}
	for _, why := range h.Skipped {
		sentences = append(sentences, "A run is left out: "+why+".")
	}
	return strings.Join(append(sentences, h.Last.Cautions...), " ")
}

// Conclusion is the verdict on the last run.
func (h *History) Conclusion() string {
	return "The last run against the first. " + h.Last.conclusion()
}

func (h *History) name(night int) string {
	return fmt.Sprintf("run %d, %s", night+1, h.Nights[night].Dir)
}

// firstChanged is the first night with other values than the first's, or -1.
func (h *History) firstChanged() int {
	return slices.IndexFunc(h.Nights, func(n Night) bool { return n.Likeness == Different })
}

// Sheets has what first differed and when, what had changed then, and the trends.
func (h *History) Sheets() []sheet.Sheet {
	all := []sheet.Sheet{h.onsets(), h.causes(), h.failures(), h.trendSheet()}
	return slices.DeleteFunc(all, func(s sheet.Sheet) bool { return len(s.Rows) == 0 })
}

// failures leaves out the cells of a pool that fails.
func (h *History) failures() sheet.Sheet {
	failures, failed := poolsFirst(h.Last.Failures()), map[Key]bool{}
	for _, f := range failures {
		failed[f.Key] = true
	}
	failures = slices.DeleteFunc(failures, func(f Finding) bool {
		return f.Case != allCases && slices.ContainsFunc(f.pools(), func(pool Key) bool { return failed[pool] })
	})
	return tabulate("What fails in the last run", failures, slices.Concat(keyFields, resultFields))
}

// fieldsOf lets a list of other items have the columns of their findings.
func fieldsOf[T any](fields []field[Finding], finding func(T) Finding) (of []field[T]) {
	for _, f := range fields {
		of = append(of, field[T]{f.name, f.style, func(item T) string { return f.text(finding(item)) }})
	}
	return of
}

func (h *History) onsets() sheet.Sheet {
	return tabulate("What first differed from the first run, and when", h.Onsets, slices.Concat(
		[]field[Onset]{
			{"run", sheet.Numbers, func(o Onset) string { return strconv.Itoa(o.Night + 1) }},
			{"folder", sheet.Words, func(o Onset) string { return h.Nights[o.Night].Dir }},
		},
		fieldsOf(keyFields, func(o Onset) Finding { return o.Finding }),
		[]field[Onset]{
			{"the run before", sheet.Numbers, func(o Onset) string { return percent("+", o.Before) }},
			{"change", sheet.Numbers, func(o Onset) string { return percent("+", o.Change) }},
			{"verdict", sheet.Words, func(o Onset) string { return string(o.Verdict) }},
			{"detail", sheet.Words, func(o Onset) string { return o.Detail }},
		},
	))
}

// causes lists how each night with an onset, and the first with other values, differs from the night before it.
func (h *History) causes() sheet.Sheet {
	type cause struct {
		night int
		Difference
	}
	var causes []cause
	for night, n := range h.Nights {
		if night == h.firstChanged() || slices.ContainsFunc(h.Onsets, func(o Onset) bool { return o.Night == night }) {
			for _, d := range n.Differences {
				causes = append(causes, cause{night, d})
			}
		}
	}
	return tabulate("Settings and build that changed then", causes, []field[cause]{
		{"run", sheet.Numbers, func(c cause) string { return strconv.Itoa(c.night + 1) }},
		{"stage", sheet.Words, func(c cause) string { return c.Stage }},
		{"sampler", sheet.Words, func(c cause) string { return c.Sampler }},
		{"setting", sheet.Words, func(c cause) string { return c.Setting }},
		{"the run before", sheet.Words, func(c cause) string { return c.Baseline }},
		{"that run", sheet.Words, func(c cause) string { return c.Candidate }},
	})
}

// At returns the trend's point on a night, which may be without a verdict.
func (t *Trend) At(night int) Point {
	if night < len(t.Points) {
		return t.Points[night]
	}
	return Point{"", math.NaN(), math.NaN(), math.NaN()}
}

// Final leaves out the trends of earlier checkpoints.
func (h *History) Final() []*Trend {
	ends := map[Key]int64{}
	series := func(k Key) Key {
		k.Iteration = 0
		return k
	}
	for _, t := range h.Trends {
		ends[series(t.Key)] = max(ends[series(t.Key)], t.Iteration)
	}
	return slices.DeleteFunc(slices.Clone(h.Trends), func(t *Trend) bool { return t.Iteration < ends[series(t.Key)] })
}

func (h *History) trendSheet() sheet.Sheet {
	last, trends := len(h.Nights)-1, h.Final()
	// What has moved, and the times, are the last to be left out.
	rank := func(t *Trend) int {
		if t.At(last).Verdict.Differs() || t.IsTime {
			return 0
		}
		return 1
	}
	if len(trends) > mostRows {
		slices.SortStableFunc(trends, func(a, b *Trend) int { return rank(a) - rank(b) })
	}
	s := tabulate("Over the runs", trends, append(fieldsOf(keyFields, func(t *Trend) Finding { return Finding{Key: t.Key, Label: t.Label} }), []field[*Trend]{
		{"first", sheet.Numbers, func(t *Trend) string { return finite("%.4g", t.At(0).Mean) }},
		{"trend", sheet.Words, func(t *Trend) string { return t.sparkline(last + 1) }},
		{"last", sheet.Numbers, func(t *Trend) string { return finite("%.4g", t.At(last).Mean) }},
		{"change", sheet.Numbers, func(t *Trend) string { return percent("+", t.At(last).Change) }},
		{"verdict", sheet.Words, func(t *Trend) string { return string(t.At(last).Verdict) }},
	}...))
	return s
}

// sparkline spans at least the change that is detectable, or a half in a time, so that noise looks flat.
func (t *Trend) sparkline(nights int) string {
	const longest = 30
	bars, each := []rune("▁▂▃▄▅▆▇█"), (nights+longest-1)/longest
	var means []float64
	for start := 0; start < nights; start += each {
		var changes []float64
		for night := start; night < start+each; night++ {
			changes = append(changes, t.At(night).Change)
		}
		means = append(means, stats.Average(changes).Mean)
	}
	sorted := stats.Sort(means)
	low, span := sorted.Quantile(0), sorted.Quantile(1)-sorted.Quantile(0)
	if t.IsTime {
		span = max(span, 0.5)
	}
	for _, p := range t.Points {
		if p.Detectable > span {
			span = p.Detectable
		}
	}
	line := make([]rune, len(means))
	for i, mean := range means {
		switch height := (mean - low) / span; {
		case math.IsNaN(mean):
			line[i] = '·'
		case 0 < height && height <= 1:
			line[i] = bars[int(math.Round(height*float64(len(bars)-1)))]
		default:
			line[i] = bars[0]
		}
	}
	return string(line)
}
