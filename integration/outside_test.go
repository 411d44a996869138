//go:build integration

package integration

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func TestProgramExampleGivesTheKnownPosterior(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	out := t.TempDir()
	run(t, out, "runner", "run", testenv.Path(t, "examples/program.yaml"), "--out", "run")
	checkSummary(t, out, []posterior{{"", "estimate", "a", 3, 0.05}, {"", "estimate", "b", 2, 0.08}})
}

// The noise is log-normal with a mean of 1, and grows with a. So the chain is exact
// only if it keeps the value at its state and each point has a fresh seed. With a
// fixed seed, the same program is the control.
func TestNoisyProgramIsPseudoMarginal(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	out, noisy := t.TempDir(), filepath.Join(testenv.Root(), "integration", "testdata", "noisy.yaml")
	run(t, out, "runner", "run", noisy, "--out", "run")
	checkSummary(t, out, []posterior{{"seed=fresh", "estimate", "a", 0, 0.06}, {"seed=fresh", "sd", "a", 1, 0.04}})
	if biased := summaryMeans(t, out)[figure{"seed=fixed", "estimate", "a"}]; !(biased < -0.15) {
		t.Errorf("with a fixed seed the estimate is %v, which the test would not catch", biased)
	}
	run(t, out, "runner", "replay", "run", "--case", "seed=fresh", "--replicate", "11")
}

// The prior rules out half of the dispersed starts, so lanes take different numbers of tries.
func TestNoisyProgramGivesTheSameInAnyBlock(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	out, noisy := t.TempDir(), filepath.Join(testenv.Root(), "integration", "testdata", "noisy.yaml")
	var tables []string
	for _, seconds := range []string{"0", "1"} {
		run(t, out, "runner", "run", noisy, "--out", "run", "--set", "targets.model.seconds="+seconds,
			"--set", "targets.grid.seed=[fresh]", "--set", "targets.model.prior=a ~ exponential(1)",
			"--set", "sample={from: targets, replicates: 6, chains: 2, iterations: 200, samplers: [adaptive_mixture, raptor, dram, tempering]}")
		tables = append(tables, run(t, out, "runner", "show", "run", "metrics", "--format", "csv"))
	}
	if tables[0] != tables[1] {
		t.Errorf("together:\n%s\nalone:\n%s", tables[0], tables[1])
	}
}

func TestStoppedRunnerLeavesNoProcess(t *testing.T) {
	t.Parallel()
	// The program answers the planner, and then hangs with a child. Both ignore SIGTERM and hold the FIFO open.
	const experiment = `stages:
  targets:
    model: {kind: program, parameters: {a: {}}, timeout: 600,
      command: [sh, -c, "trap '' TERM; read l; echo [0]; read l; exec 3>alive; sleep 60 & wait"]}
  sample: {from: targets, replicates: 1, iterations: 10, samplers: {rwm: {covariance: 1}}}`
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		folder := t.TempDir()
		must(t, os.WriteFile(filepath.Join(folder, "hang.yaml"), []byte(experiment), 0o666))
		must(t, syscall.Mkfifo(filepath.Join(folder, "alive"), 0o600))
		runner := exec.CommandContext(t.Context(), "runner", "run", "hang.yaml")
		runner.Dir = folder
		must(t, runner.Start())
		alive, err := os.Open(filepath.Join(folder, "alive"))
		must(t, err)
		start := time.Now()
		must(t, runner.Process.Signal(signal))
		_, err = io.ReadAll(alive)
		must(t, err)
		must(t, alive.Close())
		if err := runner.Wait(); runner.ProcessState.ExitCode() != code || time.Since(start) > 30*time.Second {
			t.Errorf("after %v the runner ended with %v, and its program after %v", signal, err, time.Since(start))
		}
	}
}

// Outside this module, the compiler refuses any import from internal/.
func TestExampleWorksAsAModuleOfItsOwn(t *testing.T) {
	t.Parallel()
	folder, ours := t.TempDir(), strings.TrimSuffix(module, "/")
	must(t, os.CopyFS(folder, os.DirFS(filepath.Join(testenv.Root(), "examples", "own"))))
	run(t, folder, "go", "mod", "init", "example.com/own")
	run(t, folder, "go", "mod", "edit", "-require", ours+"@v0.0.0", "-replace", ours+"="+testenv.Root())
	run(t, folder, "cp", filepath.Join(testenv.Root(), "go.sum"), ".")
	run(t, folder, "go", "build", "-mod=mod", ".")
	run(t, folder, "./own", "run", "own.yaml", "--out", "run", "--set", "sample.samplers.am=null")
	checkSummary(t, folder, []posterior{{"", "within_one", "x1", 0.6321, 0.008}, {"", "within_one", "x2", 0.6321, 0.008}})
	if best := run(t, folder, "./own", "show", "run", "best", "--format", "csv"); !strings.HasPrefix(best, "sampler,mean\nbox,0.0") {
		t.Errorf("the stage of its own gives %s", best)
	}
}
