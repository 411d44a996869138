package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	// sharded has many short tasks, and draws that fill several parts.
	sharded = experiment{"testdata/small.yaml", "--jobs", "2",
		"--set", "targets.cases=null", "--set", "targets.grid={d: [2, 3], m: [0, 1, 2]}",
		"--set", "sample.replicates=50", "--set", "sample.keep={draws: true}"}
	edited = sharded.with("--set", "seed=2", "--set", "summary=null", "--set", "means={kind: aggregate, from: metrics}")
	// lasting is still running when its first tasks have finished.
	lasting = experiment{"testdata/small.yaml", "--jobs", "1",
		"--set", "targets.cases=null", "--set", "targets.grid={d: [2, 3], m: [0, 1, 2, 3, 4, 5]}",
		"--set", "sample.iterations=10000"}
)

// killAndResume kills a run after a delay. The folder must then show whole
// tables of one version, and the same command must finish the run.
func killAndResume(t *testing.T, e experiment, dir string, delay time.Duration, want tables) {
	t.Helper()
	before := tablesIn(t, dir)
	p := e.start(t, dir)
	time.Sleep(delay)
	p.kill()
	if seen := tablesIn(t, dir); !seen.within(before) && !seen.within(want) {
		t.Fatalf("a kill after %v left a partial table, or two versions", delay)
	}
	e.start(t, dir).exits(0)
	wantTables(t, dir, want)
}

func TestKillsAtRandomMoments(t *testing.T) {
	t.Parallel()
	want, whole := sharded.unbroken(t)
	random := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		killAndResume(t, sharded, t.TempDir(), time.Duration(random.Int64N(int64(whole))), want)
	}
}

// With both versions cached, a run does little but replace the tables.
func TestKillsWhileTablesAreReplaced(t *testing.T) {
	t.Parallel()
	dir, versions := t.TempDir(), []experiment{sharded, edited}
	var want [2]tables
	var whole time.Duration
	for i := range 3 {
		began := time.Now()
		versions[i%2].start(t, dir).exits(0)
		want[i%2], whole = tablesIn(t, dir), time.Since(began)
	}
	notes := filepath.Join(dir, "metrics", "notes.txt")
	must(t, os.WriteFile(notes, nil, 0o666))
	random := rand.New(rand.NewPCG(2, 0))
	for i := 1; i <= 20; i++ {
		killAndResume(t, versions[i%2], dir, time.Duration(random.Int64N(int64(whole))), want[i%2])
	}
	if _, err := os.Stat(notes); err != nil {
		t.Error(err)
	}
}

func TestEditBetweenKillAndResume(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := lasting.start(t, dir)
	awaitEntries(t, dir, 6)
	p.kill()
	shorter := lasting.with("--set", "sample.iterations=300")
	want, _ := shorter.unbroken(t)
	shorter.start(t, dir).exits(0)
	wantTables(t, dir, want)
}

func TestSignalsStopARunThatGoesOnLater(t *testing.T) {
	t.Parallel()
	want, _ := lasting.unbroken(t)
	dir := t.TempDir()
	for i, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		p := lasting.start(t, dir)
		awaitEntries(t, dir, 6*(i+1))
		must(t, p.Process.Signal(signal))
		wantText(t, p.exits(130), "the same command goes on")
		wantText(t, start(t, "show", dir).exits(2), "has not finished")
	}
	if messages := lasting.start(t, dir).exits(0); strings.Contains(messages, " 0 cached") {
		t.Errorf("nothing was reused:\n%s", messages)
	}
	wantTables(t, dir, want)
}

func TestTwoRunsAtOnce(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := lasting.start(t, dir)
	awaitEntries(t, dir, 1)
	must(t, first.Process.Signal(syscall.SIGSTOP))
	holder := fmt.Sprintf("is in use by process %d on ", first.Process.Pid)
	wantText(t, sharded.start(t, dir).exits(1), holder)
	wantText(t, start(t, "gc", dir).exits(1), holder)
	must(t, first.Process.Signal(syscall.SIGCONT))
	first.exits(0)
}

// The chain is held back until a save falls due, so that a short one will do on any machine.
func TestAKilledChainGoesOnFromItsSavedState(t *testing.T) {
	t.Parallel()
	long := experiment{"testdata/small.yaml", "--set", "targets.cases=[{d: 2, m: 1}]", "--set", "sample.samplers=[am]",
		"--set", "sample.replicates=1", "--set", "sample.burn_in=null", "--set", "sample.iterations=2e6", "--set", "sample.keep={draws: true, thin: 1000}"}
	want, _ := long.unbroken(t)
	dir := t.TempDir()
	saved := func() []string {
		states, _ := filepath.Glob(filepath.Join(dir, "_cache", "saved", "*", "0-1-0"))
		return states
	}
	p := long.start(t, dir)
	await(t, "a saved state", func() bool {
		must(t, p.Process.Signal(syscall.SIGSTOP))
		time.Sleep(100 * time.Millisecond)
		must(t, p.Process.Signal(syscall.SIGCONT))
		return len(saved()) > 0
	})
	p.kill()
	if len(tablesIn(t, dir)) > 0 {
		t.Fatal("the run ended before it was killed")
	}
	long.start(t, dir).exits(0)
	wantTables(t, dir, want)
	if left := saved(); len(left) > 0 {
		t.Errorf("the run left %v", left)
	}
}
