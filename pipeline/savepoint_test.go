package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A countSpec writes the digits from 1 up to Last. It keeps them in a log, and its state is their count.
type countSpec struct{ Last int }

// counted lists the digits that were computed, and stopAt is the one before which a task fails.
var (
	counted []int
	stopAt  int
)

var countKind = Register("count", func(_ context.Context, job *Job, spec countSpec) error {
	savepoint := job.Savepoint("digits")
	defer savepoint.Close()
	log := savepoint.Log("text")
	done, _ := strconv.Atoi(string(savepoint.Load()))
	for digit := done + 1; digit <= spec.Last; digit++ {
		// What a log gets after the last save must not count.
		if fmt.Fprint(log, digit); digit == stopAt {
			return errors.New("stopped")
		}
		counted = append(counted, digit)
		if err := savepoint.Save(func() []byte { return fmt.Append(nil, digit) }); err != nil {
			return err
		}
	}
	_, err := io.Copy(job.Output("out"), log.Reader())
	return err
})

func stopCounting(t *testing.T, cache *Cache, options Options, last, at int) {
	t.Helper()
	stopAt = at
	defer func() { counted, stopAt = nil, 0 }()
	if _, err := Run(t.Context(), cache, slices.Values([]*Task{countKind.Task(countSpec{last})}), options); err == nil {
		t.Fatal("the task did not stop")
	}
}

func savedFiles(cache *Cache) []string {
	files, _ := filepath.Glob(filepath.Join(cache.dir, savedFolder, "*", "*"))
	return files
}

func TestATaskGoesOnFromItsSavepointUnlessThatCannotBeTrusted(t *testing.T) {
	spoil := func(suffix string) func(*Cache) {
		return func(cache *Cache) {
			for _, file := range savedFiles(cache) {
				if strings.HasSuffix(file, suffix) {
					must(t, os.WriteFile(file, []byte("spoilt by a power cut"), 0o666))
				}
			}
		}
	}
	for name, c := range map[string]struct {
		before, after Options
		between       func(*Cache)
		computed      int
	}{
		"resumed":            {computed: 2},
		"damaged state":      {between: spoil("digits"), computed: 5},
		"damaged log":        {between: spoil(".text"), computed: 5},
		"forced":             {after: Options{Force: true, Round: "a"}, computed: 5},
		"forced and resumed": {before: Options{Force: true, Round: "a"}, after: Options{Force: true, Round: "a"}, computed: 2},
	} {
		cache, task := newCache(t), countKind.Task(countSpec{5})
		if stopCounting(t, cache, c.before, 5, 4); c.between != nil {
			c.between(cache)
		}
		run(t, cache, c.after, task)
		if got := contents(t, task.Output("out")); got != "12345" || len(counted) != c.computed || savedFiles(cache) != nil {
			t.Errorf("%s: got %q by computing %v, and %v are left", name, got, counted, savedFiles(cache))
		}
	}
}

func TestAnExtendableTaskGoesOnFromAShorterOneAndStatesDoNotPileUp(t *testing.T) {
	extendable := func(last int) *Task {
		task := countKind.Task(countSpec{last})
		countKind.Extendable(task, countSpec{})
		return task
	}
	cache, longest := newCache(t), extendable(7)
	stopCounting(t, cache, Options{}, 9, 2)
	run(t, cache, Options{}, extendable(2))
	run(t, cache, Options{Jobs: 2}, extendable(4), longest)
	if got := contents(t, longest.Output("out")); got != "1234567" || len(counted) != 7 || len(savedFiles(cache)) != 2 {
		t.Errorf("got %q by computing %v, with the files %v", got, counted, savedFiles(cache))
	}
	if run(t, cache, Options{}, text("another experiment")); savedFiles(cache) != nil {
		t.Errorf("%v are left", savedFiles(cache))
	}
}
