package gate

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/grouping"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/spelling"
	"github.com/roadrunner/roadrunner/internal/stats"
)

// Options says what may fail the gate.
type Options struct {
	// Metrics names the metrics that may. Without any, all may that have a better direction.
	Metrics []string
	// Better gives the directions of the metrics that this program knows, in place of those in the manifests.
	Better map[string]string
	// MaxSlowdown is the factor by which a sampler's time per step may grow; 0 sets no limit.
	MaxSlowdown float64
	// others counts further comparisons that share the chance of a false alarm with this one.
	others float64
}

// The chance of a false alarm is shared out among the families of tests, and
// then within each. Bonferroni's bound holds however the tests depend on each other.
const (
	cellAlarms  = 0.4 * stats.FalseAlarms
	poolAlarms  = 0.4 * stats.FalseAlarms
	tallyAlarms = 0.2 * stats.FalseAlarms
)

// Compare judges the candidate against the baseline.
func Compare(baseline, candidate *Run, options Options) (*Report, error) {
	if err := checkMetrics(options.Metrics, baseline); err != nil {
		return nil, err
	}
	names := matchStages(baseline.Folder.Experiment, candidate.Folder.Experiment)
	baseline = names.apply(baseline)
	r := &Report{
		names:       names,
		Differences: differences(baseline.Folder.Manifest, candidate.Folder.Manifest, names),
		Times:       compareTimes(baseline.Folder.Manifest, candidate.Folder.Manifest, names, options.MaxSlowdown),
		Cautions:    stuckBaseline(baseline.Reviews),
	}
	var err error
	if r.Likeness, r.Tables, err = compareTables(baseline.Folder, candidate.Folder, names); err != nil {
		return nil, err
	}
	if r.Likeness == Different {
		r.test(baseline, candidate, options)
	}
	return r, nil
}

// test fills in the findings on the runs' metrics and reviews.
func (r *Report) test(baseline, candidate *Run, options Options) {
	trials, notFinite, unmatched := matchSeries(baseline.Series, candidate.Series, func(metric string) rule {
		better := cmp.Or(options.Better[metric], candidate.Folder.Experiment.Metrics[metric], baseline.Folder.Experiment.Metrics[metric], results.Neither)
		return rule{better, slices.Contains(options.Metrics, metric) || len(options.Metrics) == 0 && better != results.Neither}
	})
	health, lost := matchReviews(baseline.Reviews, candidate.Reviews)
	r.Cells = append(judge(trials, cellAlarms, options), unmatched...)
	r.Pools = judge(pool(trials), poolAlarms, options)
	r.Health = slices.Concat(lost, judge(slices.Concat(health, notFinite), tallyAlarms, options))
	denyStuckImprovements(r.Cells, candidate.Reviews)
	denyStuckImprovements(r.Pools, candidate.Reviews)
	r.label(baseline.Series, candidate.Series)
}

func checkMetrics(chosen []string, baseline *Run) error {
	measured := grouping.Distinct(baseline.Series, func(s Series) string { return s.Metric })
	for _, name := range chosen {
		if !slices.Contains(measured, name) {
			return fmt.Errorf("--metrics: the baseline did not measure %q; %s", name, spelling.Hint(name, measured))
		}
	}
	return nil
}

// A rule says how a metric is judged.
type rule struct {
	// better is a direction, such as [results.Lower].
	better string
	// gated is whether the metric may fail the gate.
	gated bool
}

// allow returns the finding, with a verdict that only reports if the metric is not gated.
func (r rule) allow(f Finding) Finding {
	if !r.gated && (f.Verdict.Fails() || f.Verdict == Improved) {
		f.Verdict, f.Detail = Moved, ""
	}
	return f
}

// matchSeries pairs the series that both runs have, and gives findings for the rest.
func matchSeries(baseline, candidate []Series, ruleOf func(metric string) rule) (trials []trial, notFinite []test, unmatched []Finding) {
	for a, b := range join(baseline, candidate, func(s Series) Key { return s.Key }) {
		switch {
		case a == nil:
			unmatched = append(unmatched, plain(b.Key, Added, math.NaN(), stats.Average(b.Values).Mean))
		case b == nil:
			unmatched = append(unmatched, ruleOf(a.Metric).allow(plain(a.Key, Missing, stats.Average(a.Values).Mean, math.NaN())))
		default:
			rule := ruleOf(a.Metric)
			if a.NotFinite.Count+b.NotFinite.Count > 0 {
				notFinite = append(notFinite, tally{a.withMetric(a.Metric + " not finite"), rule, a.NotFinite, b.NotFinite})
			}
			if a.NotFinite.value() != 1 && b.NotFinite.value() != 1 {
				trials = append(trials, trial{Key: a.Key, rule: rule, pairs: pair(a.Values, b.Values)})
			}
		}
	}
	return trials, notFinite, unmatched
}

// join yields the items of two lists that share a key, with nil where one list has none.
func join[T any, K comparable](baseline, candidate []T, key func(T) K) iter.Seq2[*T, *T] {
	return func(yield func(*T, *T) bool) {
		theirs := make(map[K]*T, len(candidate))
		for i, b := range candidate {
			theirs[key(b)] = &candidate[i]
		}
		for i, a := range baseline {
			if !yield(&baseline[i], theirs[key(a)]) {
				return
			}
			delete(theirs, key(a))
		}
		for _, b := range candidate {
			if left := theirs[key(b)]; left != nil && !yield(nil, left) {
				return
			}
		}
	}
}

// A test is one member of a family that shares a chance of a false alarm.
type test interface {
	// spends is whether the test could raise an alarm at all, and so needs its part of the chance.
	spends() bool
	// judge is given the chance of a false alarm for the whole family, and the number that spend it.
	judge(falseAlarms, family float64) Finding
}

func judge[T test](tests []T, falseAlarms float64, options Options) []Finding {
	family := 0.0
	for _, t := range tests {
		if t.spends() {
			family++
		}
	}
	findings := make([]Finding, len(tests))
	for i, t := range tests {
		findings[i] = t.judge(falseAlarms, max(family, 1)*(1+options.others))
	}
	return findings
}
