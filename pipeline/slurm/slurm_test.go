package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/pipeline"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == WorkerCommand {
		if err := Work(context.Background(), os.Args[2], os.Stderr); err != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// inFake returns the path of one of the fake cluster's files.
func inFake(name string) string { return filepath.Join(os.Getenv("FAKE_SLURM"), name) }

func exists(name string) bool {
	_, err := os.Stat(inFake(name))
	return err == nil
}

func await(condition func() bool) {
	for !condition() {
		time.Sleep(2 * time.Millisecond)
	}
}

// actKind does what its name says, and writes the name followed by its inputs.
var actKind = pipeline.Register("act", func(_ context.Context, job *pipeline.Job, name string) error {
	again := exists(name)
	if err := os.WriteFile(inFake(name), nil, 0o666); err != nil {
		return err
	}
	switch {
	case name == "fail":
		fmt.Fprintln(os.Stderr, "last words")
		return errors.New("no luck")
	case name == "die always", name == "die once" && !again:
		return syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case name == "block":
		await(func() bool { return exists("release") || !exists("block") })
	case again && name != "die once":
		return errors.New("ran twice")
	}
	fmt.Fprint(job.Output("out"), name)
	for i := range job.Inputs() {
		if _, err := io.Copy(job.Output("out"), job.Input(i)); err != nil {
			return err
		}
	}
	return nil
})

// all returns a task that depends on one task of a second's cost for each name.
func all(names ...string) *pipeline.Task {
	var inputs []pipeline.Output
	for _, name := range names {
		task := actKind.Task(name)
		task.Label, task.Cost = name, 1
		inputs = append(inputs, task.Output("out"))
	}
	return actKind.Task("all:", inputs...)
}

type cluster struct {
	*testing.T
	cache    *pipeline.Cache
	options  Options
	patience time.Duration
	messages []string
}

// newCluster puts the fake commands on the PATH, with these files as their settings.
func newCluster(t *testing.T, settings map[string]string) *cluster {
	c := &cluster{T: t, patience: time.Minute}
	bin, err := filepath.Abs("testdata/bin")
	c.must(err)
	t.Setenv("PATH", bin+":"+os.Getenv("PATH"))
	t.Setenv("FAKE_SLURM", t.TempDir())
	for name, text := range settings {
		c.must(os.WriteFile(inFake(name), []byte(text), 0o666))
	}
	c.cache, err = pipeline.OpenCache(filepath.Join(t.TempDir(), `100% "my" $results`))
	c.must(err)
	c.options = Options{Pack: 1100 * time.Millisecond, Notify: func(m string) { c.messages = append(c.messages, m) }}
	t.Cleanup(c.awaitIdle)
	return c
}

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cluster) awaitIdle() {
	await(func() bool {
		running, err := filepath.Glob(inFake("*.state"))
		return err == nil && !slices.ContainsFunc(running, func(path string) bool {
			state, _ := os.ReadFile(path)
			return strings.Contains(string(state), "RUNNING")
		})
	})
}

func (c *cluster) run(ctx context.Context, task *pipeline.Task) error {
	e, err := New(c.options)
	c.must(err)
	e.pace = pace{40 * time.Millisecond, 10 * time.Millisecond, 10 * time.Millisecond, c.patience}
	_, err = pipeline.Run(ctx, c.cache, slices.Values([]*pipeline.Task{task}), pipeline.Options{Executor: e})
	return err
}

// complete runs the named tasks, and checks the result.
func (c *cluster) complete(names ...string) {
	c.Helper()
	task := all(names...)
	c.must(c.run(c.Context(), task))
	in, err := task.Output("out").Open()
	c.must(err)
	defer in.Close()
	if got, _ := io.ReadAll(in); string(got) != "all:"+strings.Join(names, "") {
		c.Errorf("got %q", got)
	}
}

func (c *cluster) submitted() string {
	data, err := os.ReadFile(inFake("submitted"))
	c.must(err)
	return string(data)
}

func (c *cluster) wantText(got any, want ...string) {
	c.Helper()
	for _, text := range want {
		if !strings.Contains(fmt.Sprint(got), text) {
			c.Errorf("%q is missing from: %v", text, got)
		}
	}
}

func TestTasksArePackedIntoAnArray(t *testing.T) {
	c := newCluster(t, map[string]string{"outage": ""})
	c.options = Options{Partition: "p", Account: "a", Time: "5", Memory: "1G", Extra: []string{"--qos=low"}, Pack: 4 * time.Second}
	c.complete("a", "b", "c", "d", "e", "f")
	c.wantText(c.submitted(), "--partition=p --account=a --time=5 --mem=1G --qos=low --array=0-1 ")
	if left, _ := os.ReadDir(filepath.Join(c.cache.Dir(), folderName)); len(left) > 0 || strings.Count(c.submitted(), "\n") != 2 {
		t.Errorf("left %v after submitting\n%s", left, c.submitted())
	}
}

func TestPacksAreEvenAndKeepOrder(t *testing.T) {
	for _, c := range []struct {
		costs []float64
		want  []int
	}{
		{slices.Repeat([]float64{1}, 12), []int{6, 6}},
		{[]float64{1, 50, 1, 1, 50}, []int{1, 1, 2, 1}},
		{make([]float64, 1000), []int{1000}},
	} {
		var requests []*request
		for _, cost := range c.costs {
			requests = append(requests, &request{Order: pipeline.Order{Cost: cost}})
		}
		packs := pack(requests, 10)
		if !slices.Equal(slices.Concat(packs...), requests) || !slices.EqualFunc(packs, c.want, func(p []*request, n int) bool { return len(p) == n }) {
			t.Errorf("%v: got %v, want lengths %v", c.costs, packs, c.want)
		}
	}
}

func TestLimitsAreRespected(t *testing.T) {
	for name, limit := range map[string]struct{ file, text, never string }{
		"MaxArraySize":        {"configuration", "MaxArraySize            = 2\n", "--array=0-[2-9]"},
		"no arrays":           {"configuration", "MaxArraySize            = 0\n", "--array"},
		"untold MaxArraySize": {"array-size", "2", "--array=0-[2-9]"},
		"submit limit":        {"submit-limit", "2", "--array=0-[2-9]"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, map[string]string{limit.file: limit.text})
			c.complete("a", "b", "c", "d", "e")
			if regexp.MustCompile(limit.never).MatchString(c.submitted()) {
				t.Errorf("submitted\n%s", c.submitted())
			}
		})
	}
}

func TestRefusalsEndTheRun(t *testing.T) {
	for _, refusal := range []string{"invalid partition specified: p", "AssocMaxSubmitJobLimit", "Unable to contact slurm controller (connect failure)", "Socket timed out on send/recv operation"} {
		c := newCluster(t, map[string]string{"refusal": refusal})
		c.patience = 100 * time.Millisecond
		c.wantText(c.run(t.Context(), all("a")), refusal)
	}
}

func TestPassingFaultsOfSbatchAreWaitedOut(t *testing.T) {
	hiccups := "Unable to contact slurm controller (connect failure)\nSlurm backup controller in standby mode\nMaxJobCount limit reached\n" +
		strings.Repeat("Socket timed out on send/recv operation\n", retries+1)
	c := newCluster(t, map[string]string{"hiccups": hiccups, "lost-answer": ""})
	c.complete("a")
	if strings.Count(c.submitted(), "\n") != 2 {
		t.Errorf("want a job for each of the 2 tasks, but submitted\n%s", c.submitted())
	}
}

func TestJobsOnAnotherClusterAreWatchedAndCancelled(t *testing.T) {
	for _, way := range []string{"--clusters=far", "-M far", "SBATCH_CLUSTERS", "SLURM_CLUSTERS"} {
		t.Run(way, func(t *testing.T) {
			c := newCluster(t, nil)
			if way[0] == '-' {
				t.Setenv("SLURM_CLUSTERS", "near")
				c.options.Extra = strings.Fields(way)
			} else {
				t.Setenv(way, "far")
			}
			c.interrupt()
			if chosen, _ := os.ReadFile(inFake("cluster")); string(chosen) != "far\n" || len(c.messages) > 0 {
				t.Errorf("submitted to %q, and said %q", chosen, c.messages)
			}
		})
	}
}

func TestAReportExistsBeforeAnyoneLooksForIt(t *testing.T) {
	f := files(filepath.Join(t.TempDir(), "0"))
	if err := f.writeOrders(assignment{}); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(string(f) + reportSuffix); err != nil {
		t.Error(err)
	}
}

func TestKilledJobGoesOnFromItsFinishedTasks(t *testing.T) {
	c := newCluster(t, nil)
	c.options.Pack = time.Hour
	c.complete("a", "b", "die once", "c")
	c.wantText(c.messages, "ended early (FAILED)")
}

func TestFailuresShowTheLog(t *testing.T) {
	c := newCluster(t, nil)
	c.wantText(c.run(t.Context(), all("fail")), "fail: no luck", "0.log", "last words")
	c.wantText(c.run(t.Context(), all("die always")), "die always: its Slurm job ended early 4 times (FAILED)", "running die always")
}

func TestInterruptionCancelsJobs(t *testing.T) { newCluster(t, nil).interrupt() }

// interrupt stops a run whose job would never end, and waits until that is cancelled.
func (c *cluster) interrupt() {
	ctx, cancel := context.WithCancel(c.Context())
	go func() {
		await(func() bool { return exists("block") })
		cancel()
	}()
	if err := c.run(ctx, all("block")); !errors.Is(err, context.Canceled) {
		c.Errorf("got %v", err)
	}
	c.awaitIdle()
}

// An orphaning executor submits its one order and ends, as a coordinator that is killed.
type orphaning struct{ *dispatcher }

func (orphaning) Slots() int                                   { return 1 }
func (orphaning) Serve(context.Context, *pipeline.Cache) error { return nil }

func (o orphaning) Execute(ctx context.Context, order pipeline.Order) error {
	o.accept(&request{Order: order})
	return errors.Join(o.submit(ctx), errors.New("killed"))
}

// orphan leaves a job behind that runs until it is released.
func (c *cluster) orphan(extra ...string) {
	d, err := newDispatcher(Options{Pack: time.Second, MaxJobs: 1, Extra: extra}, pace{}, c.cache.Dir())
	c.must(err)
	_, err = pipeline.Run(c.Context(), c.cache, slices.Values([]*pipeline.Task{all("block")}), pipeline.Options{Executor: orphaning{d}})
	c.wantText(err, "killed")
}

func TestJobsLeftOnAnotherClusterAreCancelled(t *testing.T) {
	c := newCluster(t, nil)
	c.orphan("--clusters=far")
	await(func() bool { return exists("block") })
	c.complete("a")
	c.awaitIdle()
}

func TestRunningJobsAreTakenOver(t *testing.T) {
	c := newCluster(t, map[string]string{"outage": ""})
	c.orphan()
	go func() {
		await(func() bool { return exists("a") && exists("b") })
		_ = os.WriteFile(inFake("release"), nil, 0o666)
	}()
	c.complete("block", "a", "b")
	c.wantText(c.messages, "taking over the Slurm jobs of an earlier run: 1")
	if jobs, _ := filepath.Glob(inFake("*.state")); len(jobs) != 4 {
		t.Errorf("want a job for each of the 4 tasks, but submitted\n%s", c.submitted())
	}
}
