// Package shared finds what tests need from outside the repository: the
// folder ../shared, a program, or Python with some modules. A test skips when
// its need is absent, except with CI=true, where it fails.
package shared

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Root returns the folder that holds the repository's go.mod.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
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

func need(tb testing.TB, what string, err error) {
	tb.Helper()
	if err == nil {
		return
	}
	if os.Getenv("CI") == "true" {
		tb.Fatalf("CI must provide %s: %v", what, err)
	}
	tb.Skipf("needs %s: %v", what, err)
}
