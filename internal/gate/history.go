package gate

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/roadrunner/roadrunner/internal/results"
)

// A History follows runs in order, each held against the first. Neighbours are never
// tested against each other, so a slow drift adds up until it is seen.
type History struct {
	Nights []Night
	// Trends has each metric of each sampler over all its targets, and then each sampler's time.
	Trends []*Trend
	// Onsets lists, night by night, what differed from the first run for the first time.
	Onsets []Onset
	// Last is the verdict on the last run.
	Last *Report
	// Skipped says why some runs were left out.
	Skipped []string

	trends map[Key]*Trend
	// differed holds the keys that have had their onset.
	differed map[Key]bool
	previous results.Manifest
}

// A Night is one run.
type Night struct {
	Dir string
	// Likeness is to the first run.
	Likeness Likeness
	// Differences are from the run before.
	Differences []Difference
}

// A Trend holds the findings on one key, by night.
type Trend struct {
	Key
	Label  string
	IsTime bool
	Points []Point
}

// A Point is a [Finding] in brief. Its verdict is "" on a night without one.
type Point struct {
	Verdict                  Verdict
	Mean, Change, Detectable float64
}

// An Onset is the first finding on a key that is beyond noise.
type Onset struct {
	Night int
	Finding
	// Before is the change on the night before, or NaN.
	Before float64
}

// Differs reports whether the verdict is beyond noise.
func (v Verdict) Differs() bool { return v.Fails() || v == Improved || v == Moved }

// A Source gives the runs of a history. It is called from several goroutines.
type Source func(night int) (*Run, error)

// Follow makes the history of so many runs, and shows each in turn to visit. The first and the last
// must be readable. Half of the gate's false alarms go to the last, and the others share the rest.
func Follow(ctx context.Context, runs int, source Source, options Options, visit func(night int, run *Run) error) (*History, error) {
	first, err := source(0)
	if err != nil {
		return nil, err
	}
	h := &History{trends: map[Key]*Trend{}, differed: map[Key]bool{}, previous: first.Folder.Manifest}
	type judged struct {
		run    *Run
		report *Report
		err    error
	}
	judge := func(night int) (j judged) {
		if j.run = first; night > 0 {
			j.run, j.err = source(night)
		}
		if j.err == nil {
			j.report, j.err = compareInFull(first, j.run, options.onNight(night, runs))
		}
		return j
	}
	// Only a few runs are in memory at once.
	ahead := min(2*runtime.GOMAXPROCS(0), 8)
	var pending []chan judged
	for night := range runs {
		for len(pending) < min(night+ahead, runs) {
			later, done := len(pending), make(chan judged, 1)
			pending = append(pending, done)
			go func() { done <- judge(later) }()
		}
		j := <-pending[night]
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case j.err != nil && (night == 0 || night == runs-1):
			return nil, j.err
		case j.err != nil:
			h.Skipped = append(h.Skipped, j.err.Error())
			continue
		}
		if err := visit(len(h.Nights), j.run); err != nil {
			return nil, err
		}
		h.add(j.run, j.report)
	}
	return h, nil
}

func (o Options) onNight(night, runs int) Options {
	switch {
	case runs <= 2:
	case night == runs-1:
		o.others = 1
	default:
		o.others = float64(2*(runs-2) - 1)
	}
	return o
}

// compareInFull also has findings for runs that are the same.
func compareInFull(baseline, candidate *Run, options Options) (*Report, error) {
	r, err := Compare(baseline, candidate, options)
	if err == nil && r.Likeness != Different {
		r.test(r.names.apply(baseline), candidate, options)
	}
	return r, err
}

func (h *History) add(run *Run, r *Report) {
	manifest := run.Folder.Manifest
	h.Nights = append(h.Nights, Night{run.Folder.Dir, r.Likeness, differences(h.previous, manifest, matchStages(h.previous.Experiment, manifest.Experiment))})
	h.previous, h.Last = manifest, r
	original := r.names.inverse()
	var wholes, parts []Finding
	// A cell stands for its sampler only where there is no pool.
	pooled := map[Key]bool{}
	for _, f := range r.Pools {
		pooled[f.Key] = true
	}
	for _, f := range slices.Concat(r.Pools, r.Cells) {
		if f.Case != allCases && pooled[f.pooled()] {
			parts = append(parts, f)
		} else {
			wholes = append(wholes, f)
		}
	}
	for i, f := range slices.Concat(wholes, r.Times) {
		h.extend(original.rename(f.Key), f, i >= len(wholes))
	}
	for _, f := range poolsFirst(slices.Concat(r.Health, r.Tables, wholes, r.Times, parts)) {
		h.note(original.rename(f.Key), f)
	}
}

func poolsFirst(findings []Finding) []Finding {
	rank := func(f Finding) int {
		if f.Case == allCases {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return rank(a) - rank(b) })
	return findings
}

// pools lists those that a key may be part of: a metric's is over all targets, and a count's over one target's cases.
func (k Key) pools() []Key {
	ofTarget := k
	ofTarget.Case = allCases
	return []Key{k.pooled(), ofTarget}
}

func (h *History) extend(key Key, f Finding, isTime bool) {
	t := h.trends[key]
	if t == nil {
		t = &Trend{Key: key, Label: f.Label, IsTime: isTime}
		h.Trends, h.trends[key] = append(h.Trends, t), t
	}
	for len(t.Points) < len(h.Nights)-1 {
		t.Points = append(t.Points, Point{"", math.NaN(), math.NaN(), math.NaN()})
	}
	if f.Verdict == Unchanged {
		f.Change = 0
	}
	t.Points = append(t.Points, Point{f.Verdict, f.Candidate, f.Change, f.Detectable})
}

// note records an onset, unless the key or its pool has had one. A first failure counts though a gain came before it.
func (h *History) note(key Key, f Finding) {
	marked := func(k Key) Key {
		if f.Verdict.Fails() {
			k.Metric += " fails"
		}
		return k
	}
	if !f.Verdict.Differs() || h.differed[marked(key)] || slices.ContainsFunc(key.pools(), func(pool Key) bool { return h.differed[marked(pool)] }) {
		return
	}
	night, before := len(h.Nights)-1, math.NaN()
	if t := h.trends[key]; t != nil && night > 0 {
		before = t.Points[night-1].Change
	}
	h.differed[key], h.differed[marked(key)] = true, true
	h.Onsets = append(h.Onsets, Onset{night, f, before})
}

// Worse reports whether the last run fails the gate against the first.
func (h *History) Worse() bool { return len(h.Last.Failures()) > 0 }
