package main

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A process is the runner, started in the background.
type process struct {
	*exec.Cmd
	t      *testing.T
	stderr bytes.Buffer
}

func start(t *testing.T, arguments ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), "runner", arguments...), t: t}
	p.Stderr = &p.stderr
	must(t, p.Start())
	return p
}

// exits waits for the process, checks its exit code, and returns its messages.
func (p *process) exits(code int) string {
	p.t.Helper()
	if err := p.Wait(); p.ProcessState.ExitCode() != code {
		p.t.Fatalf("%v: %v, want the exit code %d\n%s", p.Args, err, code, &p.stderr)
	}
	return p.stderr.String()
}

// kill ends the process, if it has not ended by itself.
func (p *process) kill() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%q is missing from:\n%s", want, got)
	}
}

func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

// awaitEntries waits until the cache in dir has n finished tasks.
func awaitEntries(t *testing.T, dir string, n int) {
	t.Helper()
	await(t, "finished tasks", func() bool {
		entries, _ := fs.Glob(os.DirFS(dir), "_cache/*/?/"+strings.Repeat("?", 32))
		return len(entries) >= n
	})
}

// A tables holds what a reader of a run's folder sees: the names and bytes of each table's parts.
type tables map[string]string

func tablesIn(t *testing.T, dir string) tables {
	t.Helper()
	paths, err := fs.Glob(os.DirFS(dir), "*/*.parquet")
	must(t, err)
	found := tables{}
	for _, path := range paths {
		data, err := os.ReadFile(filepath.Join(dir, path))
		must(t, err)
		found[filepath.Dir(path)] += path + string(data)
	}
	return found
}

// within reports whether each table that is present is as in the whole run.
func (some tables) within(whole tables) bool {
	for name, parts := range some {
		if whole[name] != parts {
			return false
		}
	}
	return true
}

func wantTables(t *testing.T, dir string, want tables) {
	t.Helper()
	if got := tablesIn(t, dir); len(want) == 0 || !maps.Equal(got, want) {
		t.Fatalf("the tables %v differ from those of an unbroken run, %v", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}

// An experiment is the arguments of runner run, without a folder.
type experiment []string

func (e experiment) with(arguments ...string) experiment { return slices.Concat(e, arguments) }

func (e experiment) start(t *testing.T, dir string) *process {
	t.Helper()
	return start(t, slices.Concat([]string{"run", "--out", dir}, e)...)
}

// unbroken returns the tables of a run in an empty folder, and the time that it took.
func (e experiment) unbroken(t *testing.T) (tables, time.Duration) {
	t.Helper()
	dir, began := t.TempDir(), time.Now()
	e.start(t, dir).exits(0)
	return tablesIn(t, dir), time.Since(began)
}
