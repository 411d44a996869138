// Package panics turns a panic into an error that says where it happened.
package panics

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

// Error describes what recover returned. The deferred function literal itself must call it.
// The text holds no folder or address, since it may go into a table.
func Error(cause any) error {
	callers := make([]uintptr, 256)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	deferred, _ := frames.Next()
	program, _ := debug.ReadBuildInfo()
	var place runtime.Frame
	nearest := unhelpful
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if o := ownerOf(frame.Function, program); o < nearest {
			place, nearest = frame, o
		}
		if strings.HasPrefix(deferred.Function, frame.Function+".") {
			break
		}
	}
	if nearest == unhelpful {
		return fmt.Errorf("panic: %v", cause)
	}
	return fmt.Errorf("panic: %v, at %s:%d in %s", cause, path.Base(place.File), place.Line, path.Base(place.Function))
}

// An owner says whose code a frame is in. The first is the likeliest to be at fault.
type owner int

const (
	user owner = iota
	library
	runner
	// unhelpful is the standard library and the kernels, whose lines differ between machines.
	unhelpful
)

var ourModule = strings.TrimSuffix(reflect.TypeFor[owner]().PkgPath(), "/internal/panics")

func ownerOf(function string, program *debug.BuildInfo) owner {
	within := func(path string) bool {
		return strings.HasPrefix(function, path+".") || strings.HasPrefix(function, path+"/")
	}
	switch {
	case within(ourModule + "/lanes"):
		return unhelpful
	case within(ourModule):
		return runner
	case within("main") || program != nil && within(program.Main.Path):
		return user
	case program != nil && slices.ContainsFunc(program.Deps, func(m *debug.Module) bool { return within(m.Path) }):
		return library
	default:
		return unhelpful
	}
}
