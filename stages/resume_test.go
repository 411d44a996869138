package stages

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/results"
	"github.com/roadrunner/roadrunner/internal/run"
	"github.com/roadrunner/roadrunner/pipeline"
	"github.com/roadrunner/roadrunner/samplers"
)

// evaluated counts the points that test_counted is asked about, and atPoint is called for each.
var (
	evaluated int
	atPoint   = func() {}
)

func init() {
	// It is a funnel with a bound, so that a warm-up has all its parts. Its stated cost makes it worth extending.
	forward.Register("test_counted", "", func() forward.Model {
		return &forward.Func{
			Parameters: forward.Parameters{{Name: "tau", Value: forward.Parameter{Lower: new(0.0)}}, {Name: "x", Value: forward.Parameter{Size: 3}}}, Seconds: 1e-3,
			LogDensity: func(x []float64) float64 {
				evaluated++
				atPoint()
				return -x[0]*x[0]/2 - 3*math.Log(x[0]) - (x[1]*x[1]+x[2]*x[2]+x[3]*x[3])/(2*x[0]*x[0])
			},
		}
	})
	samplers.Register("test_forgetful", "", func() samplers.Algorithm { return &forgetful{} })
}

// forgetful is am without the method that saves its state.
type forgetful struct{}

func (*forgetful) Start(b *samplers.Block) (samplers.Sampler, error) {
	s, err := (&samplers.AM{Learning: samplers.Learning{AdaptAfter: 20, PriorCount: 10}}).Start(b)
	return struct{ samplers.Sampler }{s}, err
}

// tableHashes runs an experiment in dir with one job, and returns the parts of its tables and the points that it evaluated.
func tableHashes(ctx context.Context, t *testing.T, dir, text string) (parts [][]results.Part, points int, err error) {
	t.Helper()
	work := must(must(planText(dir, text))(t).Work("test", ""))(t)
	evaluated = 0
	if _, err := run.Run(ctx, filepath.Join(dir, "out"), work, run.Options{Options: pipeline.Options{Jobs: 1}}); err != nil {
		return nil, evaluated, err
	}
	for _, table := range must(results.Open(filepath.Join(dir, "out")))(t).Tables {
		parts = append(parts, table.Parts)
	}
	return parts, evaluated, nil
}

// stopAfter runs an experiment until it has evaluated about so many points, and reports how many it did.
func stopAfter(t *testing.T, dir, text string, points int) int {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	evaluated = 0
	defer func() { stop(); atPoint = func() {} }()
	atPoint = func() {
		if evaluated >= points {
			stop()
		}
	}
	_, points, err := tableHashes(ctx, t, dir, text)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the run ended with %v", err)
	}
	return points
}

func counted(stage string) string {
	return fmt.Sprintf("targets: {model: test_counted}\nchains: {from: targets, %s}\nmetrics: {from: chains, measure: [estimate, sd, rhat, evaluations, jump_distance]}", stage)
}

func sampled(sampler string, replicates, iterations int, more string) string {
	return counted(fmt.Sprintf("kind: sample, samplers: {s: {kind: %s}}, replicates: %d, chains: 2, burn_in: 320, iterations: %d, search: 1500, keep: {draws: true, adaptation: true, thin: 7}%s",
		sampler, replicates, iterations, more))
}

var resumedSamplers = []string{
	"adaptive_mixture", "am", "dram", "ram", "rapt", "raptor", "roadrunner", "roadrunner, reassign: true, adapt_after: 300", "rwm", "tempering, rungs: 3",
	"adaptive_mixture, covariance: 1", "rwm, covariance: 1", "raptor, covariance: 1", "roadrunner, covariance: 1, reassign: true, adapt_after: 300",
}

func TestChainsGoOnWhereTheyWereStopped(t *testing.T) {
	texts := []string{counted("kind: anneal, replicates: 3, iterations: 900, checkpoints: 4, keep: {draws: true}")}
	for i, sampler := range resumedSamplers {
		texts = append(texts, sampled(sampler, []int{1, 3, 5}[i%3], 900, ", checkpoints: 5"))
	}
	for _, text := range texts {
		want, whole, _ := tableHashes(t.Context(), t, t.TempDir(), text)
		// The stops fall in the search, in the pilot's rounds, in the burn-in and among the checkpoints.
		dir, spent := t.TempDir(), 0
		for range 9 {
			spent += stopAfter(t, dir, text, whole/11)
		}
		got, rest, err := tableHashes(t.Context(), t, dir, text)
		// Each start evaluates the starting points again.
		if err != nil || !reflect.DeepEqual(got, want) || spent+rest > whole+10*2*5 {
			t.Errorf("%s\ntook %d points for %d, with the error %v, and gave the same tables: %v", text, spent+rest, whole, err, reflect.DeepEqual(got, want))
		}
	}
}

func TestMoreIterationsGoOnFromTheEnd(t *testing.T) {
	for i, sampler := range resumedSamplers {
		replicates, dir, spent := []int{5, 1, 3}[i%3], t.TempDir(), 0
		want, whole, _ := tableHashes(t.Context(), t, t.TempDir(), sampled(sampler, replicates, 1234, ""))
		var got [][]results.Part
		for _, iterations := range []int{327, 512, 700, 1234} {
			var points int
			got, points, _ = tableHashes(t.Context(), t, dir, sampled(sampler, replicates, iterations, ""))
			spent += points
		}
		if got == nil || !reflect.DeepEqual(got, want) || spent > whole+4*2*replicates {
			t.Errorf("%s took %d points for %d, and gave the same tables: %v", sampler, spent, whole, reflect.DeepEqual(got, want))
		}
		if families, _ := filepath.Glob(filepath.Join(dir, "out", results.CacheDir, "saved", "*")); len(families) != 1 {
			t.Errorf("%s left the saved states %v", sampler, families)
		}
	}
}

func TestFewerIterationsStartAfresh(t *testing.T) {
	dir := t.TempDir()
	want, _, _ := tableHashes(t.Context(), t, t.TempDir(), sampled("am", 2, 800, ""))
	stopAfter(t, dir, sampled("am", 2, 2000, ""), 8500)
	if got, _, err := tableHashes(t.Context(), t, dir, sampled("am", 2, 800, "")); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got other tables, with the error %v", err)
	}
}

func TestASamplerThatCannotSaveRunsFromTheStart(t *testing.T) {
	dir, text := t.TempDir(), sampled("test_forgetful", 2, 900, "")
	want, whole, _ := tableHashes(t.Context(), t, t.TempDir(), text)
	stopAfter(t, dir, text, whole-500)
	if got, points, err := tableHashes(t.Context(), t, dir, text); err != nil || !reflect.DeepEqual(got, want) || points != whole {
		t.Errorf("took %d points for %d, with the error %v", points, whole, err)
	}
}
