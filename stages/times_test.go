package stages

import (
	"reflect"
	"regexp"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/stages/metrics"
)

// burn keeps a core busy.
func burn(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		continue
	}
}

func init() {
	metrics.Register("test_dear", metrics.Metric{PerVariable: true, FromDraws: func(*metrics.Draws) float64 {
		burn(100 * time.Millisecond)
		return 0
	}})
}

func TestTimesLeaveOutTheMetrics(t *testing.T) {
	r := runStages(t, `
targets: {model: {kind: normal, dimension: 1}}
sample: {from: targets, replicates: 2, iterations: 50, samplers: {s: {kind: rwm, covariance: 1}}}
metrics: {from: sample, measure: [test_dear]}`)
	// The steps take some microseconds, and the metric 0.2 s.
	if got := r.CellTimes[0].Total(); got.Steps != 100 || !(got.Seconds > 0 && got.Seconds < 0.02) {
		t.Errorf("got %+v", got)
	}
}

func TestEachCellKeepsItsShardsTimesThroughTheCache(t *testing.T) {
	dir, text := t.TempDir(), `
targets: {model: {kind: test_faulty, fault: error, every: 1001}}
sample: {from: targets, replicates: 1002, iterations: 40, tuning: {covariance: 1}, samplers: {s: {kind: rwm}, twin: {kind: rwm}}}`
	first := runIn(t, dir, text).CellTimes
	if len(first) != 2 || first[1].Cell != (results.Cell{Stage: "sample", Target: "targets", Sampler: "twin"}) || !reflect.DeepEqual(first[0].Shards, first[1].Shards) {
		t.Fatalf("got %+v", first)
	}
	if shards := first[0].Shards; len(shards) != 2 || shards[0].Replicates != 999 || shards[0].Steps != 999*40 || shards[1].Replicates != 2 {
		t.Fatalf("the shards, less the failed replicate, are %+v", shards)
	}
	if again := runIn(t, dir, text).CellTimes; again[0].Shards[1] != first[0].Shards[1] {
		t.Errorf("got %+v, and from the cache %+v", first, again)
	}
}

func TestPanicGivesItsFileAndLine(t *testing.T) {
	r := runStages(t, `
targets: {model: {kind: test_faulty, fault: panic, every: 4}}
sample: {from: targets, replicates: 4, iterations: 40, samplers: {s: {kind: rwm, covariance: 1}}}`)
	want := regexp.MustCompile(`^panic: index out of range, at models_test.go:\d+ in stages.\(\*faultyDensity\).Evaluate$`)
	if got := r.rows("sample_failures")[0]["cause"].(string); !want.MatchString(got) {
		t.Errorf("got %q", got)
	}
}
