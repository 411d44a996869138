//go:build integration

package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/setting"
	"github.com/roadrunner/roadrunner/internal/testenv"
	"github.com/roadrunner/roadrunner/samplers"
)

func TestCheckPassesAllOurSamplers(t *testing.T) {
	t.Parallel()
	var kinds []string
	for _, kind := range new(setting.Choice[samplers.Algorithm]).Kinds() {
		kinds = append(kinds, kind.Name)
	}
	folder := t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "all.yaml"), []byte(`stages:
  targets: {model: {kind: normal, dimension: 2}}
  fit: {kind: sample, from: targets}
  sample: {from: targets, evaluations: 10000, samplers: [`+strings.Join(kinds, ", ")+"]}"), 0o666))
	if report := run(t, folder, "runner", "check", "all.yaml"); strings.Count(report, " ok ") != 2*(len(kinds)+1) {
		t.Errorf("the report is\n%s", report)
	}
}

// The docs show the whole of the example's file.
func TestCheckFailsAStretchMoveOnlyWithoutItsJacobian(t *testing.T) {
	t.Parallel()
	folder, ours := t.TempDir(), strings.TrimSuffix(module, "/")
	must(t, os.CopyFS(folder, os.DirFS(filepath.Join(testenv.Root(), "examples", "own"))))
	source, err := os.ReadFile(filepath.Join(folder, "stretch.go"))
	must(t, err)
	page, err := os.ReadFile(filepath.Join(testenv.Root(), "docs", "go.md"))
	must(t, err)
	_, code, _ := strings.Cut(string(source), "\n)\n\n")
	if !strings.Contains(string(page), code) {
		t.Error("docs/go.md does not show examples/own/stretch.go")
	}
	broken := strings.NewReplacer("stretch", "broken", "Stretch", "Broken", "lanes.Mul(s.y.Odds, s.y.Odds, s.hastings)", "").Replace(string(source))
	must(t, os.WriteFile(filepath.Join(folder, "broken.go"), []byte(broken), 0o666))
	run(t, folder, "go", "mod", "init", "example.com/own")
	run(t, folder, "go", "mod", "edit", "-require", ours+"@v0.0.0", "-replace", ours+"="+testenv.Root())
	run(t, folder, "cp", filepath.Join(testenv.Root(), "go.sum"), ".")
	run(t, folder, "go", "build", "-mod=mod", ".")
	for kind, code := range map[string]int{"stretch": 0, "broken": 1} {
		check := exec.CommandContext(t.Context(), "./own", "check", "own.yaml", "--set", "sample={from: targets, chains: 4, samplers: ["+kind+"]}")
		check.Dir = folder
		if output, _ := check.CombinedOutput(); check.ProcessState.ExitCode() != code || strings.Contains(string(output), "Jacobian") != (code == 1) {
			t.Errorf("%s ends with %v:\n%s", kind, check.ProcessState, output)
		}
	}
}
