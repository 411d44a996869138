package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// Options say how to run tasks.
type Options struct {
	// Jobs is how many tasks this process runs at once. The default is one for each core.
	Jobs int
	// Force computes everything again, but for what was computed in the same Round.
	Force bool
	// Round, if set, is the same for a forced run and its resumptions.
	Round string
	// Executor, if set, runs the tasks that are not local.
	Executor Executor
	// Progress, if set, is called often, one call at a time. It must not block.
	Progress func(Progress)
	// Attempt is the same for a run and its resumptions, and differs otherwise.
	// It is part of the key of a volatile task.
	Attempt string
}

// An Executor runs orders in other processes that share the cache.
type Executor interface {
	// Slots is how many calls of Execute may be under way at once.
	Slots() int
	// Serve does the executor's own work until ctx ends, and then stops what it started.
	Serve(ctx context.Context, cache *Cache) error
	// Execute returns when the order has been run and its result is in the cache.
	Execute(ctx context.Context, order Order) error
}

// A Summary tells what a run did.
type Summary struct {
	// Ran and Cached count the finished tasks.
	Ran, Cached int
	// Times are sorted by group and account.
	Times []Time
	// Failures, Warnings and Notes are what the tasks told, the gravest first.
	Failures, Warnings, Notes Messages
	// Keys lists the cache entries that the run wrote or reused.
	Keys []string
}

// A Time sums the tasks of one account. A cached task counts with the time that it once took.
type Time struct {
	Group   string  `json:"group"`
	Account string  `json:"account,omitempty"`
	Seconds float64 `json:"seconds"`
	Steps   int64   `json:"steps,omitempty"`
}

// A TaskError is the error of the task that stopped a run.
type TaskError struct {
	Task *Task
	Err  error
}

func (e *TaskError) Error() string { return fmt.Sprintf("%s: %v", e.Task.Label, e.Err) }

func (e *TaskError) Unwrap() error { return e.Err }

// Run runs the tasks, and any that they need, as their inputs become ready.
// It takes a task from the sequence only when it has room for it. The first
// error cancels the rest, and what has finished by then stays in the cache, with
// the savepoints of the others. A run that ends well keeps only those of its extendable tasks.
func Run(ctx context.Context, cache *Cache, tasks iter.Seq[*Task], options Options) (Summary, error) {
	if options.Jobs <= 0 {
		options.Jobs = runtime.GOMAXPROCS(0)
	}
	w := &worker{
		Options: options,
		cache:   cache,
		cores:   semaphore.NewWeighted(int64(options.Jobs)),
		meter:   &meter{report: options.Progress},
	}
	group, ctx := errgroup.WithContext(ctx)
	slots := options.Jobs
	serving, stopServing := context.WithCancel(ctx)
	if options.Executor != nil {
		slots += options.Executor.Slots()
		group.Go(func() error { return options.Executor.Serve(serving, cache) })
	}
	c := newCoordinator(w, slots)
	group.Go(func() error {
		defer stopServing()
		return c.coordinate(ctx, tasks)
	})
	err := group.Wait()
	if err == nil {
		err = cache.ForgetSaved(slices.Collect(maps.Keys(c.latest))...)
	}
	times := slices.SortedFunc(maps.Values(c.times), func(a, b Time) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Account, b.Account))
	})
	return Summary{w.meter.total.Ran, w.meter.total.Cached, times, c.messages.of(Failure), c.messages.of(Warning), c.messages.of(Note), c.keys}, err
}
