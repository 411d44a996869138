package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

// runner is `runner run` on one core, with each setting given to --set.
func (b *bench) runner(label, experiment string, settings ...string) process {
	args := []string{b.binary, "run", experiment, "--jobs", "1"}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	return process{label: label, args: args}
}

// with returns the process under another label and with more arguments. Of two equal flags, the later wins.
func (p process) with(label string, args ...string) process {
	p.label, p.args = label, slices.Concat(p.args, args)
	return p
}

// write saves a file in the folder where the processes run.
func (b *bench) write(name, text string) error {
	return os.WriteFile(filepath.Join(b.folder, name), []byte(text), 0o666)
}

var buildLine = regexp.MustCompile(`(?m)^//\s+g\+\+ (.*) -o \S+ \S+$`)

// peer builds ../shared/peers/NAME.cpp with the flags in its header, to run on one core.
func (b *bench) peer(name string, args ...string) (process, error) {
	binary := filepath.Join(b.folder, "peer-"+name) // A file named "table" would hide the built-in.
	p := process{label: name + ".cpp", args: append([]string{binary}, args...), env: []string{"OMP_NUM_THREADS=1"}}
	if _, err := os.Stat(binary); err == nil {
		return p, nil
	}
	source, _ := testenv.Find("peers/" + p.label)
	text, err := os.ReadFile(source)
	if err == nil {
		_, err = exec.LookPath("g++")
	}
	if err != nil {
		return p, fmt.Errorf("%w: %w", errAbsent, err)
	}
	line := buildLine.FindSubmatch(text)
	if line == nil {
		return p, fmt.Errorf("%s does not say how to build it", source)
	}
	flags := slices.DeleteFunc(strings.Fields(string(line[1])), func(flag string) bool {
		return runtime.GOARCH != "amd64" && strings.HasPrefix(flag, "-mprefer-vector-width")
	})
	if output, err := exec.Command("g++", append(flags, "-o", binary, source)...).CombinedOutput(); err != nil {
		return p, fmt.Errorf("building %s: %w\n%s", source, err, output)
	}
	return p, nil
}
