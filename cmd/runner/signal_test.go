package main

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestSignalStopsARun(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			run := exec.CommandContext(t.Context(), "runner", "run", "testdata/small.yaml", "--set", "sample.iterations=1e8", "--jobs", "1", "--out", dir)
			pipe, err := run.StderrPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := run.Start(); err != nil {
				t.Fatal(err)
			}
			stderr := bufio.NewReader(pipe)
			if line, _ := stderr.ReadString('\n'); !regexp.MustCompile(`^small: \d+%, .*left`).MatchString(line) {
				t.Fatalf("the first line is %q, not a plain line of progress", line)
			}
			if err := run.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			rest, _ := io.ReadAll(stderr)
			if err := run.Wait(); run.ProcessState.ExitCode() != 130 || !strings.Contains(string(rest), "goes on from there\nrunner: interrupted") {
				t.Errorf("the run ended with %v and %q", err, rest)
			}
			if parts, _ := filepath.Glob(filepath.Join(dir, "*", "*.parquet")); len(parts) > 0 {
				t.Errorf("an interrupted run published %v", parts)
			}
		})
	}
}
