package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/roadrunner/roadrunner/internal/stats"
)

// A bench runs the processes of a comparison, in a scratch folder.
type bench struct {
	folder  string
	binary  string
	repeats uint
}

// A process is one side of a comparison.
type process struct {
	label string
	args  []string
	env   []string
	// resume keeps the results of the process before, which are otherwise removed.
	resume bool
}

// usage is what a process took, in seconds and megabytes.
type usage struct {
	cpu, wall, memory float64
	// stdout is from the last run.
	stdout string
}

// measure runs the processes in turn, several times over, and prints and returns their medians.
func (b *bench) measure(processes ...process) ([]usage, error) {
	medians, err := b.medians(processes)
	for i, u := range medians {
		fmt.Printf("  %-*s %8.3f s CPU %8.3f s wall %6.0f MB\n", labelWidth, processes[i].label, u.cpu, u.wall, u.memory)
	}
	return medians, err
}

func (b *bench) medians(processes []process) ([]usage, error) {
	runs := make([][]usage, len(processes))
	for range b.repeats {
		for i, p := range processes {
			u, err := b.once(p)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], u)
		}
	}
	medians := make([]usage, len(processes))
	for i := range medians {
		medians[i] = median(runs[i])
	}
	return medians, nil
}

func median(runs []usage) usage {
	var cpu, wall, memory []float64
	for _, u := range runs {
		cpu, wall, memory = append(cpu, u.cpu), append(wall, u.wall), append(memory, u.memory)
	}
	u := runs[len(runs)-1]
	u.cpu, u.wall, u.memory = stats.Sort(cpu).Quantile(0.5), stats.Sort(wall).Quantile(0.5), stats.Sort(memory).Quantile(0.5)
	return u
}

func (b *bench) once(p process) (usage, error) {
	if !p.resume {
		if err := os.RemoveAll(filepath.Join(b.folder, "outputs")); err != nil {
			return usage{}, err
		}
	}
	// Linux starts a child's peak memory at its parent's, so lower ours. Elsewhere there is no such file.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = b.folder, append(os.Environ(), p.env...), &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "linux" {
		peak *= 1024 // macOS counts in bytes already
	}
	return usage{
		cpu: (state.UserTime() + state.SystemTime()).Seconds(), wall: time.Since(start).Seconds(), memory: peak / 1e6,
		stdout: stdout.String(),
	}, nil
}
