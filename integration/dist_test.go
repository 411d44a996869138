//go:build integration

package integration

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
)

func runsTheTable(t *testing.T, runner string) {
	folder := t.TempDir()
	if output := run(t, folder, runner, "run", "table"); !strings.Contains(output, "roadrunner2") {
		t.Errorf("%s printed no table:\n%s", runner, output)
	}
	_, err := os.Stat(filepath.Join(folder, "outputs", "table", "summary"))
	must(t, err)
}

func TestArchives(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	run(t, testenv.Root(), "make", "dist", "DIST="+folder)
	for _, system := range []string{"linux", "darwin"} {
		for _, architecture := range []string{"amd64", "arm64"} {
			name := "roadrunner-" + system + "-" + architecture
			run(t, folder, "tar", "-xzf", name+".tar.gz", name+"/runner", name+"/LICENSE", name+"/README.md")
			runner := filepath.Join(folder, name, "runner")
			info, err := buildinfo.ReadFile(runner)
			must(t, err)
			for key, value := range map[string]string{"GOOS": system, "GOARCH": architecture, "CGO_ENABLED": "0"} {
				if !slices.Contains(info.Settings, debug.BuildSetting{Key: key, Value: value}) {
					t.Errorf("%s was not built with %s=%s", name, key, value)
				}
			}
			if system == runtime.GOOS && architecture == runtime.GOARCH {
				runsTheTable(t, runner)
			}
		}
	}
}

// TestInstall installs the last commit as users do, with git sent to this checkout instead of the network.
func TestInstall(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	commit := strings.TrimSpace(run(t, testenv.Root(), testenv.Program(t, "git"), "rev-parse", "HEAD"))
	repository := strings.TrimSuffix(module, "/")
	run(t, folder, "env", "GOBIN="+folder, "GOPRIVATE="+repository, "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://"+testenv.Root()+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+repository,
		"go", "install", module+"cmd/runner@"+commit)
	runsTheTable(t, filepath.Join(folder, "runner"))
}
