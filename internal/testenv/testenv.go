// Package testenv provides what tests and benchmarks need from outside their
// process: the folder ../shared, a program, Python with some modules, or a
// built command. A test skips when its need is absent, except with CI=true,
// where it fails.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// start is the working directory before any test has changed it.
var start, _ = os.Getwd()

// Root returns the repository's folder, in or below which tests and benchmarks start.
func Root() string {
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "cmd", "runner")); err == nil {
			return dir
		}
	}
	return start
}

// Find returns the absolute path of a file in ../shared, such as
// "examples/table.yaml", with an error if it is not there.
func Find(name string) (string, error) {
	path := filepath.Join(Root(), "..", "shared", name)
	_, err := os.Stat(path)
	return path, err
}

// Path is [Find] for a test.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	path, err := Find(name)
	need(tb, "../shared/"+name, err)
	return path
}

// Program returns the path of a program on PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	need(tb, "the program "+name, err)
	return path
}

// FindPython returns the path of the python3 on PATH, with an error if it lacks one of the modules.
func FindPython(modules ...string) (string, error) {
	// Importing pandas or JAX takes seconds; looking for them does not.
	const check = "import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))"
	cmd := exec.Command("python3", append([]string{"-c", check}, modules...)...)
	return cmd.Path, cmd.Run()
}

// Python is [FindPython] for a test.
func Python(tb testing.TB, modules ...string) string {
	tb.Helper()
	path, err := FindPython(modules...)
	need(tb, strings.Join(append([]string{"python3"}, modules...), ", "), err)
	return path
}

// Build compiles one of our commands into a folder as a static binary, and
// returns its path. The variables, such as "GOARCH=arm64", go to the compiler.
func Build(command, folder string, variables ...string) (string, error) {
	binary := filepath.Join(folder, filepath.Base(command))
	cmd := exec.Command("go", "build", "-o", binary, command)
	cmd.Dir, cmd.Env = Root(), slices.Concat(os.Environ(), []string{"CGO_ENABLED=0"}, variables)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return binary, nil
}

// InCI reports whether nothing may be skipped.
func InCI() bool { return os.Getenv("CI") == "true" }

func need(tb testing.TB, what string, err error) {
	tb.Helper()
	if err == nil {
		return
	}
	if InCI() {
		tb.Fatalf("CI must provide %s: %v", what, err)
	}
	tb.Skipf("needs %s: %v", what, err)
}
