//go:build integration

package integration

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestSimulatorExampleGivesTheKnownPosterior(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	out := t.TempDir()
	run(t, out, "runner", "run", testenv.Path(t, "examples/studies/simulator.yaml"), "--out", "run")
	checkSummary(t, out, []posterior{
		{"", "estimate", "size", 10.31, 0.05}, {"", "estimate", "decay", 0.517, 0.003}, {"", "estimate", "sigma", 0.221, 0.008},
		{"", "sd", "size", 0.67, 0.05}, {"", "sd", "decay", 0.037, 0.003}, {"", "sd", "sigma", 0.11, 0.015},
	})
}

// slowFit returns a run of testdata/slow.yaml into a folder, and the points that its simulator has been asked about.
func slowFit(t *testing.T, folder, sleep string, args ...string) (runner *exec.Cmd, asked func() []string) {
	experiment, log := filepath.Join(testenv.Root(), "integration", "testdata", "slow.yaml"), filepath.Join(folder, "log")
	runner = exec.CommandContext(t.Context(), "runner", append([]string{"run", experiment, "--out", "run"}, args...)...)
	runner.Dir, runner.Env = folder, append(os.Environ(), "LOG="+log, "SLEEP="+sleep)
	return runner, func() []string {
		text, _ := os.ReadFile(log)
		return slices.Collect(strings.Lines(string(text)))
	}
}

func TestASlowFitKeepsItsBudgetAndItsBytesAndRepeatsLittleAfterAKill(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	// The check before a run asks about the four starts.
	const budget, checked = 1200, 4
	alone, shared := t.TempDir(), t.TempDir()
	runner, askedAlone := slowFit(t, alone, "0", "--jobs", "1")
	must(t, runner.Run())
	if count := len(askedAlone()); count > budget+checked {
		t.Errorf("the simulator was asked %d times", count)
	}

	// The first kill falls in the search, and the second among the kept draws.
	repeats := 0
	for _, points := range []int{150, 800} {
		runner, asked := slowFit(t, shared, "0.012", "--jobs", "8")
		must(t, runner.Start())
		for start := time.Now(); len(asked()) < points && time.Since(start) < 5*time.Minute; {
			time.Sleep(10 * time.Millisecond)
		}
		must(t, runner.Process.Kill())
		if runner.Wait() == nil {
			t.Fatal("the run ended before the kill")
		}
		repeats += 24
	}
	runner, asked := slowFit(t, shared, "0.012", "--jobs", "8")
	must(t, runner.Run())
	if again := len(asked()) - len(askedAlone()); again > repeats {
		t.Errorf("two kills cost %d points", again)
	} else {
		t.Logf("two kills cost %d points", again)
	}
	tables, err := filepath.Glob(filepath.Join(alone, "run", "[a-z]*", "*.parquet"))
	if must(t, err); len(tables) < 8 {
		t.Fatalf("the tables are %v", tables)
	}
	for _, path := range tables {
		want, _ := os.ReadFile(path)
		if got, err := os.ReadFile(strings.Replace(path, alone, shared, 1)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs on 8 jobs and after kills: %v", path, err)
		}
	}
}

// The control gives the search a share of the budget that is too small to reach the mode.
func TestASmallBudgetFindsThePosterior(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	known := map[string]struct{ mean, sd float64 }{"size": {10.31, 0.67}, "decay": {0.517, 0.037}, "sigma": {0.221, 0.11}}
	missed := func(args ...string) int {
		folder := t.TempDir()
		runner, _ := slowFit(t, folder, "0", append(args, "--set", "sample.replicates=10", "--set", "seed=7")...)
		must(t, runner.Run())
		var rows []struct {
			Replicate int
			Variable  string
			Mean      float64
		}
		must(t, json.Unmarshal([]byte(run(t, folder, "runner", "show", "run", "sample_posterior", "--format", "json")), &rows))
		wrong := map[int]bool{}
		for _, row := range rows {
			if want, ok := known[row.Variable]; ok && !(math.Abs(row.Mean-want.mean) < want.sd/2) {
				wrong[row.Replicate] = true
			}
		}
		return len(wrong)
	}
	if ours, control := missed(), missed("--set", "sample.search=25"); ours > 0 || control < 5 {
		t.Errorf("%d of 10 fits are half an sd off, and %d with a short search", ours, control)
	}
}
