package panics

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestErrorNamesTheCallerOfTheStandardLibrary(t *testing.T) {
	var line int
	defer func() {
		want := fmt.Sprintf("panic: strings: negative Repeat count, at panics_test.go:%d in panics.%s", line+1, t.Name())
		if got := Error(recover()).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}()
	_, _, line, _ = runtime.Caller(0)
	t.Log(strings.Repeat("x", -line))
}

func TestTheUsersCodeIsBlamedFirst(t *testing.T) {
	program := &debug.BuildInfo{Main: debug.Module{Path: "thesis"}, Deps: []*debug.Module{{Path: "gonum.org/v1/gonum"}}}
	for function, want := range map[string]owner{
		"main.(*box).Move": user, "thesis/slice.Move": user, "gonum.org/v1/gonum/mat.(*Dense).At": library,
		ourModule + "/samplers.(*Block).Advance": runner, ourModule + "/lanes.(*Mat).Row": unhelpful, "runtime.gopanic": unhelpful,
	} {
		if got := ownerOf(function, program); got != want {
			t.Errorf("%s has the owner %d, want %d", function, got, want)
		}
	}
}
