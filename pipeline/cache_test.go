package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/setting"
)

func wantCounts(t *testing.T, summary Summary, ran, cached int) {
	t.Helper()
	if summary.Ran != ran || summary.Cached != cached {
		t.Errorf("%d ran, %d cached; want %d and %d", summary.Ran, summary.Cached, ran, cached)
	}
}

func wantReasons(t *testing.T, cache *Cache, options Options, task *Task, want ...Reason) {
	t.Helper()
	forecasts, err := Preview(t.Context(), cache, slices.Values([]*Task{task}), options)
	must(t, err)
	var got []Reason
	for _, f := range forecasts {
		got = append(got, slices.Repeat([]Reason{f.Reason}, f.Tasks)...)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the preview gives %q, want %q", got, want)
	}
}

func TestOnlyWhatChangedRuns(t *testing.T) {
	cache := newCache(t)
	graph := func(s string) *Task { return text("top", text("a"), text(s)) }
	wantCounts(t, run(t, cache, Options{}, graph("b")), 3, 0)
	wantCounts(t, run(t, cache, Options{}, graph("b")), 0, 3)
	wantReasons(t, cache, Options{}, graph("c"), Cached, New, NewInputs)
	wantCounts(t, run(t, cache, Options{}, graph("c")), 2, 1)
	wantReasons(t, cache, Options{Force: true}, graph("c"), Forced, Forced, Forced)
	wantCounts(t, run(t, cache, Options{Force: true}, graph("c")), 3, 0)
}

func TestInputsCountByContents(t *testing.T) {
	cache := newCache(t)
	run(t, cache, Options{}, text("top", text("ab")))
	wantCounts(t, run(t, cache, Options{}, text("top", text("a", text("b")))), 2, 1)
}

func TestAnotherBuildReusesNothing(t *testing.T) {
	cache := newCache(t)
	run(t, cache, Options{}, text("a"))
	other := &Cache{cache.dir, "0123456789abcdef"}
	wantReasons(t, other, Options{}, text("a"), NewBuild)
	wantCounts(t, run(t, other, Options{}, text("a")), 1, 0)
}

func TestBuildsAreToldApart(t *testing.T) {
	id := func(head, tail string) string {
		path := filepath.Join(t.TempDir(), "program")
		must(t, os.WriteFile(path, []byte(head+strings.Repeat(" ", headSize)+tail), 0o666))
		file, err := os.Open(path)
		must(t, err)
		defer file.Close()
		id, err := identify(file)
		must(t, err)
		return id
	}
	stamp := func(letter string) string {
		return "Go\x00\x00" + strings.Repeat(strings.Repeat(letter, 20)+"/", 4)
	}
	if id(stamp("a"), "") == id(stamp("b"), "") || id(stamp("a"), "") == id(stamp("a"), "more") {
		t.Error("executables with different IDs or sizes are taken for one")
	}
	if x := id("", "x"); x == id("", "y") || x != id("", "x") {
		t.Error("executables without an ID are not told apart by their contents")
	}
}

func reading(path string) *Task {
	task := text("data: ")
	task.Files = []setting.File{setting.File(path)}
	return task
}

func TestDataFilesCountByContents(t *testing.T) {
	cache, dir := newCache(t), t.TempDir()
	with := func(name, data string) *Task {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o666))
		return reading(filepath.Join(dir, name))
	}
	wantCounts(t, run(t, cache, Options{}, with("a.csv", "1")), 1, 0)
	wantCounts(t, run(t, cache, Options{}, with("moved.csv", "1")), 0, 1)
	wantCounts(t, run(t, cache, Options{}, with("a.csv", "2")), 1, 0)
}

func TestDataEditedDuringARunIsNotCached(t *testing.T) {
	cache, path := newCache(t), filepath.Join(t.TempDir(), "a.csv")
	must(t, os.WriteFile(path, []byte("old"), 0o666))
	setHook(t, func(context.Context, *Job, string) error { return os.WriteFile(path, []byte("newer"), 0o666) })
	_, err := Run(t.Context(), cache, slices.Values([]*Task{reading(path)}), Options{})
	if err == nil || !strings.Contains(err.Error(), "a.csv changed during the run") {
		t.Errorf("got %v", err)
	}
	must(t, os.WriteFile(path, []byte("old"), 0o666))
	wantReasons(t, cache, Options{}, reading(path), New)
}

func TestAnyDamageIsNoticed(t *testing.T) {
	cache := newCache(t)
	path := cache.path(run(t, cache, Options{}, text("some text")).Keys[0])
	whole, err := os.ReadFile(path)
	must(t, err)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			must(t, os.WriteFile(path, damaged, 0o666))
			wantReasons(t, cache, Options{}, text("some text"), Damaged)
		}
	}
	wantCounts(t, run(t, cache, Options{}, text("some text")), 1, 0)
	wantReasons(t, cache, Options{}, text("some text"), Cached)
}

func TestFailuresRunAgainAndWarningsComeAgain(t *testing.T) {
	setHook(t, func(_ context.Context, job *Job, s string) error {
		if s == "warns" {
			job.Warn("odd")
			return nil
		}
		for range 100 {
			job.Fail(errors.New("diverged"))
		}
		return nil
	})
	cache := newCache(t)
	run(t, cache, Options{}, text("warns", text("fails")))
	wantReasons(t, cache, Options{}, text("fails"), Failed)
	summary := run(t, cache, Options{}, text("warns", text("fails")))
	wantCounts(t, summary, 1, 1)
	if f := summary.Failures; f.Count != 100 || len(f.First) != keptMessages || f.First[0] != "fails: diverged" {
		t.Errorf("failures: %v", f)
	}
	if !slices.Equal(summary.Warnings.First, []string{"warns: odd"}) {
		t.Errorf("warnings: %v", summary.Warnings)
	}
}

func TestDamageDuringARunReachesNoResult(t *testing.T) {
	cache := newCache(t)
	setHook(t, func(_ context.Context, job *Job, _ string) error {
		if job.Inputs() == 0 {
			return nil
		}
		return os.WriteFile(cache.path(job.order.Inputs[0].Key), []byte("other text"), 0o666)
	})
	if _, err := Run(t.Context(), cache, slices.Values([]*Task{text("top", text("a"))}), Options{}); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestFilesNamesCountOnlyWhereAsked(t *testing.T) {
	spec := func(path string, byName bool) string {
		task := text(path)
		task.Files, task.FilesByName = []setting.File{setting.File(path)}, byName
		return string(task.portable(task.spec))
	}
	if spec("/here/a.csv", false) != spec("/there/b.txt", false) || spec("/here/a.csv", true) != spec("/there/a.csv", true) {
		t.Error("moving or renaming a file changes the key")
	}
	if spec("/here/a.csv", true) == spec("/here/b.csv", true) {
		t.Error("a name that counts does not change the key")
	}
}
