//go:build integration

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// onCluster runs the calling test again beside a private cluster, and reports
// whether this is that second run.
func onCluster(t *testing.T) bool {
	t.Helper()
	const marker = "RUNNER_TEST_CLUSTER"
	if os.Getenv(marker) != "" {
		return true
	}
	testenv.Program(t, "slurmctld")
	if os.Getuid() != 0 && !testenv.InCI() {
		t.Skip("starting a Slurm cluster needs root")
	}
	command := exec.Command(filepath.Join(testenv.Root(), ".ci", "slurm-cluster"), os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
	command.Env = append(command.Environ(), marker+"=yes", "SLURM_SETTINGS=MaxArraySize=4")
	output, err := command.CombinedOutput()
	if t.Logf("%s", output); err != nil {
		t.Fatal(err)
	}
	return false
}

// jobs returns the IDs of the jobs in these states.
func jobs(t *testing.T, states string) []string {
	t.Helper()
	output, err := exec.Command("squeue", "--noheader", "--array", "--format=%i", "--states="+states).Output()
	must(t, err)
	return strings.Fields(string(output))
}

// awaitWorkingJob returns a job that was seen running. Its tasks take seconds.
func awaitWorkingJob(t *testing.T, dir string) (id string) {
	t.Helper()
	awaitEntries(t, dir, 1)
	await(t, "a running job", func() bool {
		running := jobs(t, "RUNNING")
		if len(running) > 0 {
			id = running[0]
		}
		return id != ""
	})
	return id
}

func TestRealSlurm(t *testing.T) {
	if !onCluster(t) {
		return
	}
	slurm := []string{"--executor", "slurm", "--partition", "batch", "--time", "10", "--memory", "500M", "--sbatch=--comment=two words"}
	table := experiment{"table"}
	want, _ := table.unbroken(t)

	t.Run("the table", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "100% mine")
		table.with(slurm...).with("--pack", "200ms").start(t, dir).exits(0)
		wantTables(t, dir, want)
		output, err := exec.Command("squeue", "--noheader", "--states=all", "--format=%N").Output()
		must(t, err)
		wantText(t, string(output), "node1")
		wantText(t, string(output), "node2")
	})
	t.Run("a job is cancelled midway", func(t *testing.T) {
		dir := t.TempDir()
		p := table.with(slurm...).start(t, dir)
		must(t, exec.Command("scancel", awaitWorkingJob(t, dir)).Run())
		wantText(t, p.exits(0), "ended early (CANCELLED)")
		wantTables(t, dir, want)
	})
	t.Run("the coordinator dies", func(t *testing.T) {
		dir := t.TempDir()
		p := table.with(slurm...).start(t, dir)
		awaitWorkingJob(t, dir)
		p.kill()
		wantText(t, table.with(slurm...).start(t, dir).exits(0), "taking over the Slurm jobs")
		wantTables(t, dir, want)
	})
	t.Run("Ctrl-C", func(t *testing.T) {
		dir := t.TempDir()
		p := table.with(slurm...).with("--set", "sample.replicates=1e5").start(t, dir)
		awaitWorkingJob(t, dir)
		must(t, p.Process.Signal(os.Interrupt))
		p.exits(130)
		if left := jobs(t, "PENDING,RUNNING"); len(left) > 0 {
			t.Errorf("the jobs %v are left", left)
		}
	})
	t.Run("a wrong partition", func(t *testing.T) {
		wantText(t, table.with("--executor", "slurm", "--partition", "nowhere").start(t, t.TempDir()).exits(1), "invalid partition")
	})
}

// The program's draws are its seed and the answer that it gets, so the tables show that both arrive.
func TestAProgramSamplesOnSlurm(t *testing.T) {
	if !onCluster(t) {
		return
	}
	const program = `while read -r order; do
echo '{"evaluate": [[0.5]]}'; read -r answer
seed=${order%%,*}; value=${answer#*[}
echo "{\"draws\": [[[${seed#*:}], [${value%]*}]]]}"; echo "$SLURM_JOB_ID" >>jobs
done`
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "mine.sh"), []byte(program), 0o666))
	must(t, os.WriteFile(filepath.Join(folder, "race.yaml"), []byte(`stages:
  targets: {model: {kind: normal, dimension: 1}}
  sample: {from: targets, replicates: 3, iterations: 4, keep: {draws: true}, samplers: {mine: {kind: program, command: [sh, mine.sh]}}}`), 0o666))
	race, dir := experiment{filepath.Join(folder, "race.yaml")}, t.TempDir()
	want, _ := race.unbroken(t)
	race.with("--executor", "slurm", "--partition", "batch").start(t, dir).exits(0)
	wantTables(t, dir, want)
	ids, err := os.ReadFile(filepath.Join(folder, "jobs"))
	if must(t, err); len(strings.Fields(string(ids))) != 3 {
		t.Errorf("the replicates ran in the jobs %q", ids)
	}
}
