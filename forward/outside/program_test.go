package outside

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/process"
	"github.com/roadrunner/roadrunner/lanes"
)

const program = "kind: program\nparameters: {a: {}}\n"

func TestProgramAnswers(t *testing.T) {
	for _, c := range []struct{ settings, want string }{
		{"command: [SELF, first]", "[0.1 -Inf -3 -Inf]"},
		{"command: [SELF, count]", "[2 -Inf 2 -Inf]"},
		{"command: [SELF, count]\nprior: a ~ uniform(0, s - 1.5)", "[1 -Inf -Inf -Inf]"},
		{"command: [SELF, first]\nprior: [2 * a, s]", "[2.8 -Inf -6.5 -Inf]"},
		{"command: [SELF, say, s]", "[2.5 -Inf 2.5 -Inf]"},
		{"command: [SELF, say, '-']\nenv: {MORE: s}", "[-2.5 -Inf -2.5 -Inf]"},
		{"command: [SELF, say, 'null']", "[-Inf -Inf -Inf -Inf]"},
		{"command: [SELF, say, NaN]", "[NaN -Inf NaN -Inf]"},
	} {
		got, err := densities(t, program+c.settings, []float64{0.1}, []float64{math.NaN()}, []float64{-3}, []float64{math.Inf(1)})
		wantValues(t, got, err, c.want)
	}
}

func TestNoShellReadsTheCommand(t *testing.T) {
	for _, word := range []string{"s", "$MORE", "$(echo 1)"} {
		_, err := densities(t, program+"command: [SELF, say, '"+word+"']", []float64{0})
		wantError(t, err, `"`+word+`" is not a number`)
	}
}

func TestBadProgramSettings(t *testing.T) {
	for settings, want := range map[string]string{
		"command: [no-such-program]":                "model.yaml:3:10: command: cannot run",
		"command: python3 model.py":                 "write it as a list: [python3, model.py]",
		"command: [./absent]":                       "no such file",
		"command: [SELF, first]\nfiles: [.]":        "model.yaml:4:9: files.1: is not a plain file",
		"command: [SELF, first]\ntruth: {b: 1}":     "truth.b: is no parameter",
		"command: [SELF, first]\nprior: [a ~ z(1)]": "model.yaml:4:",
	} {
		_, err := build(t, t.TempDir(), program+settings)
		wantError(t, err, want)
	}
}

func TestBlocksShareAProcess(t *testing.T) {
	var pids []float64
	folder := t.TempDir()
	for _, command := range []string{"[SELF, pid]", "[SELF, pid]", "[SELF, pid, other]"} {
		target, err := build(t, folder, program+"command: "+command)
		must(t, err)
		pid, err := evaluate(target, []float64{0})
		must(t, err)
		pids = append(pids, pid[0])
	}
	if pids[0] != pids[1] || syscall.Kill(int(pids[0]), 0) == nil {
		t.Errorf("the processes are %v; want one for the first two blocks, which the third replaces", pids)
	}
	if process.Release(); syscall.Kill(int(pids[2]), 0) == nil {
		t.Error("a process outlives process.Release")
	}
}

func TestSeedsBelongToTheReplicate(t *testing.T) {
	target, err := build(t, t.TempDir(), program+"command: [SELF, seed]\nnoisy: true")
	must(t, err)
	seeds := func(first int, steps ...[]float64) (last []float64) {
		opened, err := forward.Open(target, lanes.Replicates{First: first, Count: len(steps[0])})
		must(t, err)
		defer opened.Close()
		for _, step := range steps {
			dst, x := lanes.NewVec(len(step), 0), lanes.NewMat(1, len(step))
			copy(x.Flat(), step)
			must(t, opened.Evaluate(dst, x))
			if seed := dst[len(dst)-1]; seed > 0 {
				last = append(last, seed)
			}
		}
		return last
	}
	alone, other := seeds(5, []float64{0}, []float64{0}), seeds(6, []float64{0}, []float64{0})
	together := seeds(4, []float64{math.NaN(), 0}, []float64{0, math.NaN()}, []float64{0, 0})
	if !slices.Equal(alone, together) || alone[0] == alone[1] || alone[0] == other[0] {
		t.Errorf("replicate 5 has the seeds %v alone and %v in a block, and replicate 6 has %v", alone, together, other)
	}
}

func TestStrayLineIsNotTakenForAnAnswer(t *testing.T) {
	target, err := build(t, t.TempDir(), program+`command: [SELF, say, "1]\n[2"]`)
	for i := 0; err == nil && i < 1000; i++ {
		_, err = evaluate(target, []float64{0})
	}
	wantError(t, err, "unasked")
}

// watch returns a FIFO in the folder, which ends once no descendant of the program holds it.
func watch(t *testing.T, folder string) (awaitEnd func()) {
	path := filepath.Join(folder, "alive")
	must(t, syscall.Mkfifo(path, 0o600))
	ended := make(chan error, 1)
	go func() {
		fifo, err := os.Open(path)
		if err == nil {
			defer fifo.Close()
			_, err = io.ReadAll(fifo)
		}
		ended <- err
	}()
	return func() {
		select {
		case err := <-ended:
			must(t, err)
		case <-time.After(30 * time.Second):
			t.Error("a child of the program lives on")
		}
	}
}

func TestFaultsLeaveNoProcess(t *testing.T) {
	for settings, want := range map[string]string{
		"command: [SELF, crash]":            "ended without an answer (exit status 3)",
		"command: [SELF, garble]":           `answered "loading the mesh"`,
		"command: [SELF, flood]":            "more than 1048576 bytes",
		"command: [SELF, hang]\ntimeout: 2": "gave no answer in 2 s",
	} {
		folder := t.TempDir()
		awaitEnd := watch(t, folder)
		target, err := build(t, folder, program+settings)
		must(t, err)
		_, err = evaluate(target, []float64{0.5})
		wantError(t, err, want, "[[0.5]]", "my last words")
		if _, fault := errors.AsType[*forward.Fault](err); !fault {
			t.Errorf("%v would fail only a replicate", err)
		}
		awaitEnd()
	}
}

func TestInterruptEndsTheWait(t *testing.T) {
	target, err := build(t, t.TempDir(), program+"command: [sleep, 60]")
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err = evaluate(forward.In(&host{ctx: ctx}, target), []float64{0}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
