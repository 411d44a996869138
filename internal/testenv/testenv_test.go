package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// outcome records how a helper ended a test.
type outcome struct {
	testing.TB
	ended string
}

func (o *outcome) Fatalf(string, ...any) { o.ended += "failed" }

func (o *outcome) Skipf(string, ...any) {
	if o.ended == "" {
		o.ended = "skipped"
	}
}

func TestAbsentNeedSkipsExceptInCI(t *testing.T) {
	needs := map[string]func(testing.TB){
		"file":    func(tb testing.TB) { Path(tb, "no-such-file") },
		"program": func(tb testing.TB) { Program(tb, "no-such-program") },
		"module":  func(tb testing.TB) { Python(tb, "no_such_module") },
	}
	for ci, want := range map[string]string{"": "skipped", "true": "failed"} {
		t.Setenv("CI", ci)
		for name, ask := range needs {
			got := &outcome{TB: t}
			if ask(got); got.ended != want {
				t.Errorf("CI=%s: an absent %s %q the test, want %s", ci, name, got.ended, want)
			}
		}
	}
}

func TestRootHoldsTheModule(t *testing.T) {
	if _, err := os.Stat(filepath.Join(Root(), "go.mod")); err != nil {
		t.Error(err)
	}
}
