package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// A textSpec writes its text followed by its inputs and files.
type textSpec struct{ Text string }

// hook runs at the start of each task.
var hook = func(context.Context, *Job, string) error { return nil }

func setHook(t *testing.T, f func(ctx context.Context, job *Job, text string) error) {
	t.Helper()
	old := hook
	hook = f
	t.Cleanup(func() { hook = old })
}

var textKind = Register("text", func(ctx context.Context, job *Job, spec textSpec) error {
	if err := hook(ctx, job, spec.Text); err != nil {
		return err
	}
	out := job.Output("out")
	fmt.Fprint(out, spec.Text)
	for i := range job.Inputs() {
		if _, err := io.Copy(out, job.Input(i)); err != nil {
			return err
		}
	}
	for _, file := range job.order.Files {
		data, err := file.Path.Read()
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s", data)
	}
	return nil
})

func text(s string, inputs ...*Task) *Task {
	var outputs []Output
	for _, t := range inputs {
		outputs = append(outputs, t.Output("out"))
	}
	t := textKind.Task(textSpec{s}, outputs...)
	t.Label, t.Cost = s, 1
	return t
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newCache(t *testing.T) *Cache {
	t.Helper()
	cache, err := OpenCache(t.TempDir())
	must(t, err)
	return cache
}

func run(t *testing.T, cache *Cache, options Options, tasks ...*Task) Summary {
	t.Helper()
	summary, err := Run(t.Context(), cache, slices.Values(tasks), options)
	must(t, err)
	return summary
}

func contents(t *testing.T, o Output) string {
	t.Helper()
	in, err := o.Open()
	must(t, err)
	defer in.Close()
	data, err := io.ReadAll(in)
	must(t, err)
	return string(data)
}

func TestRandomGraphsGiveWhatSerialEvaluationGives(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var tasks []*Task
		var want []string
		for i := range 30 {
			// Few letters make some tasks twins.
			s := string(rune('a' + random.IntN(3)))
			expected := s
			var inputs []*Task
			for range min(i, random.IntN(3)) {
				from := random.IntN(i)
				inputs, expected = append(inputs, tasks[from]), expected+want[from]
			}
			tasks, want = append(tasks, text(s, inputs...)), append(want, expected)
		}
		shuffled := slices.Clone(tasks)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		run(t, newCache(t), Options{Jobs: 1 + random.IntN(4)}, shuffled...)
		for i, task := range tasks {
			if got := contents(t, task.Output("out")); got != want[i] {
				t.Fatalf("seed %d, task %d: got %q, want %q", seed, i, got, want[i])
			}
		}
	}
}

func TestIndependentWorkOverlapsWithinTheLimit(t *testing.T) {
	var running atomic.Int32
	released := make(chan struct{})
	setHook(t, func(_ context.Context, _ *Job, s string) error {
		defer running.Add(-1)
		if running.Add(1) > 2 {
			return errors.New("more than two tasks at once")
		}
		switch s {
		case "slow":
			<-released
		case "last":
			close(released)
		}
		return nil
	})
	run(t, newCache(t), Options{Jobs: 2}, text("after slow", text("slow")), text("last", text("a"), text("b"), text("c")))
}

// endless yields tasks that all wait for first, and counts them.
func endless(first *Task, yielded func(n int)) iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for n := 1; ; n++ {
			if yielded(n); !yield(text(fmt.Sprint(n), first)) {
				return
			}
		}
	}
}

func TestWaitingWorkIsBounded(t *testing.T) {
	stop, full := errors.New("stop"), make(chan struct{})
	setHook(t, func(context.Context, *Job, string) error {
		<-full
		return stop
	})
	most := 0
	_, err := Run(t.Context(), newCache(t), endless(text("first"), func(n int) {
		if most = n; n == lookahead {
			close(full)
		}
	}), Options{Jobs: 2})
	if !errors.Is(err, stop) || most > lookahead+2 {
		t.Errorf("took %d tasks, and ended with %v", most, err)
	}
}

func TestFirstErrorCancelsTheRest(t *testing.T) {
	started := make(chan struct{})
	setHook(t, func(ctx context.Context, _ *Job, s string) error {
		if s == "bad" {
			<-started
			panic("oops")
		}
		close(started)
		<-ctx.Done()
		return nil // As a task would that ends early.
	})
	summary, err := Run(t.Context(), newCache(t), slices.Values([]*Task{text("long"), text("bad"), text("never")}), Options{Jobs: 2})
	if err == nil || !strings.HasPrefix(err.Error(), "bad: panic: oops") || summary.Ran != 0 {
		t.Errorf("ran %d tasks, and ended with %v", summary.Ran, err)
	}
}

func TestInterruptionIsNoTasksFault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	setHook(t, func(context.Context, *Job, string) error {
		cancel()
		return errors.New("broken pipe")
	})
	if _, err := Run(ctx, newCache(t), slices.Values([]*Task{text("a")}), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestProgressIsWeightedByCost(t *testing.T) {
	setHook(t, func(_ context.Context, job *Job, _ string) error {
		job.Progress(0.25)
		return nil
	})
	cache := newCache(t)
	run(t, cache, Options{}, text("old"))
	var events []Progress
	long := text("long", text("old"))
	long.Cost = 8
	run(t, cache, Options{Progress: func(p Progress) { events = append(events, p) }}, long)
	if want := []Progress{{0, 1, 1, 1, ""}, {0, 1, 3, 1, ""}, {0, 1, 9, 1, ""}, {1, 1, 9, 1, ""}}; !slices.Equal(events, want) {
		t.Errorf("got %v, want %v", events, want)
	}
}

func TestTimesAreSummedByAccountAndSurviveCaching(t *testing.T) {
	cache := newCache(t)
	times := func() []Time {
		tasks := []*Task{text("a"), text("b"), text("c")}
		for i, task := range tasks {
			task.Group, task.Account, task.Steps = "sample", fmt.Sprint(i/2), 10
		}
		return run(t, cache, Options{}, tasks...).Times
	}
	first := times()
	if len(first) != 2 || first[0].Steps != 20 || first[1].Steps != 10 || first[0].Seconds <= 0 || !slices.Equal(first, times()) {
		t.Errorf("got %v, and then %v", first, times())
	}
}

func TestOutputsMayBeWrittenInTurns(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	want := map[string]*bytes.Buffer{"x": {}, "y": {}, "unwritten": {}}
	setHook(t, func(_ context.Context, job *Job, _ string) error {
		for i := range 40 {
			name := "xy"[i%2:][:1]
			if _, err := io.CopyN(io.MultiWriter(job.Output(name), want[name]), random, int64(i*i*100)); err != nil {
				return err
			}
		}
		return nil
	})
	cache, task := newCache(t), text("a")
	run(t, cache, Options{}, text("a"))
	if run(t, cache, Options{}, task).Cached != 1 {
		t.Error("the entry was not reused")
	}
	for name, data := range want {
		if contents(t, task.Output(name)) != data.String() {
			t.Errorf("%s differs", name)
		}
	}
}

func TestMessagesComeInTheOrderOfTasks(t *testing.T) {
	lastStarted := make(chan struct{})
	setHook(t, func(_ context.Context, job *Job, s string) error {
		switch job.Warn("odd"); s {
		case "0":
			<-lastStarted
		case "29":
			close(lastStarted)
		}
		return nil
	})
	var tasks []*Task
	var want []string
	for i := range 30 {
		tasks, want = append(tasks, text(fmt.Sprint(i))), append(want, fmt.Sprint(i, ": odd"))
	}
	if got := run(t, newCache(t), Options{Jobs: 2}, tasks...).Warnings; got.Count != 30 || !slices.Equal(got.First, want[:keptMessages]) {
		t.Errorf("got %v", got)
	}
}

func TestAGraveMessageIsNeverHiddenByManyOthers(t *testing.T) {
	kind := Register("grave", func(_ context.Context, job *Job, gravity int) error {
		for range 2 * keptMessages {
			job.Warn("odd")
		}
		job.Tell(Message{Level: Warning, Gravity: gravity, Text: "grave"})
		job.Tell(Message{Level: Note, Text: "calm"})
		return nil
	})
	first, second := kind.Task(1), kind.Task(2)
	first.Label, second.Label = "first", "second"
	got := run(t, newCache(t), Options{Jobs: 2}, first, second)
	if !slices.Equal(got.Warnings.First[:3], []string{"second: grave", "first: grave", "first: odd"}) || got.Warnings.Count != 82 || got.Notes.Count != 2 {
		t.Errorf("got %+v and %+v", got.Warnings, got.Notes)
	}
}
