package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/roadrunner/roadrunner/lanes"
)

// version describes the build, and the instruction set that it uses here.
func version() string {
	return fmt.Sprintf("%s %s %s/%s %v", moduleVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH, lanes.Current())
}

// moduleVersion is what the go command derived from the main module's tag or commit.
func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}
