package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/roadrunner/roadrunner/lanes"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"runner": main}) }

// Every script starts with testdata/small.yaml in its folder. The condition
// [cpu:avx2] holds where the processor has that path.
func TestScripts(t *testing.T) {
	small, err := os.ReadFile("testdata/small.yaml")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			return os.WriteFile(filepath.Join(env.WorkDir, "small.yaml"), small, 0o666)
		},
		Condition: func(condition string) (bool, error) {
			return slices.ContainsFunc(lanes.Paths(), func(p lanes.Path) bool { return condition == "cpu:"+p.String() }), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "sametables": sameTables, "haslines": hasLines, "replace": replace,
		},
	})
}

// exits CODE PROGRAM ARGS... runs a program and checks its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, not %s", code, args[0])
	}
}

// [!] sametables DIR DIR checks that two runs have the same Parquet files, byte for byte.
func sameTables(ts *testscript.TestScript, negate bool, args []string) {
	var contents [2][]string
	for i := range contents {
		dir := ts.MkAbs(args[i])
		parts, _ := filepath.Glob(filepath.Join(dir, "*", "*.parquet"))
		if len(parts) == 0 {
			ts.Fatalf("%s has no tables", args[i])
		}
		for _, part := range parts {
			contents[i] = append(contents[i], strings.TrimPrefix(part, dir), ts.ReadFile(part))
		}
	}
	if same := slices.Equal(contents[0], contents[1]); same == negate {
		ts.Fatalf("the tables are the same: %v", same)
	}
}

// [!] haslines FILE OTHER checks that FILE has every line of OTHER, which has more than a header.
func hasLines(ts *testscript.TestScript, negate bool, args []string) {
	lines, wanted := strings.Split(ts.ReadFile(args[0]), "\n"), strings.Split(ts.ReadFile(args[1]), "\n")
	if len(wanted) < 3 {
		ts.Fatalf("%s has no rows", args[1])
	}
	missing := slices.DeleteFunc(wanted, func(line string) bool { return slices.Contains(lines, line) })
	if (len(missing) == 0) == negate {
		ts.Fatalf("the missing lines are %q", missing)
	}
}

// replace FROM TO OLD NEW writes a copy of a file with one piece of text replaced.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if strings.Count(text, args[2]) != 1 {
		ts.Fatalf("%s does not have %q exactly once", args[0], args[2])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(strings.Replace(text, args[2], args[3], 1)), 0o666))
}
