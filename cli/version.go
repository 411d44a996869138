package cli

import (
	"cmp"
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

// commit is what the go command recorded of a build in a repository.
func commit() (revision string) {
	info, _ := debug.ReadBuildInfo()
	for _, setting := range cmp.Or(info, &debug.BuildInfo{}).Settings {
		switch {
		case setting.Key == "vcs.revision":
			revision = setting.Value + revision
		case setting.Key == "vcs.modified" && setting.Value == "true":
			revision += "+dirty"
		}
	}
	return revision
}
