//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/testenv"
	"github.com/roadrunner/roadrunner/lanes"
)

// experiments holds the arguments of each `runner run` whose tables must have
// the same bytes on every processor. They run beside copies of testdata,
// ../shared/examples and ../shared/data. Keep each to a fraction of a second:
// the emulators are a hundred times slower.
var experiments = []string{
	"table --set sample.replicates=19 --set sample.iterations=250",
	"testdata/everything.yaml",
	"testdata/formulas.yaml",
	"testdata/formulas.yaml --set 'sample.samplers=[mala]'",
	"testdata/predicted.yaml --set sample.iterations=120 --set sample.search=100",
	"testdata/dynamics.yaml",
	"testdata/lorenz.yaml",
	"testdata/effects.yaml",
	"testdata/measured.yaml",
	"banana --set sample.replicates=3 --set sample.iterations=1200",
	"partitions --set sample.replicates=3 --set sample.iterations=200",
	"mixture --set targets.model.rows=130 --set anneal.replicates=3 --set anneal.iterations=400 --set anneal.arrival=200 --set anneal.polish=false",
	"table --set sample.replicates=3 --set sample.iterations=200 --set 'sample.samplers=[adaptive_mixture, ram, dram, tempering]' --set summary.baseline=ram --set published=null",
	"table --set sample.replicates=5 --set sample.iterations=160 --set 'sample.samplers=[mala, hmc, nuts]' --set summary.baseline=hmc --set published=null",
	"banana --set 'sample={from: targets, replicates: 3, evaluations: 1500, checkpoints: 3, samplers: {nuts: {}, dram: {grid: {shrink: [0.1, 0.3]}}}}' --set summary.baseline=nuts",
	"formula --set sample.iterations=300 --set sample.search=6000",
	"examples/loh.yaml --set sample.replicates=1 --set sample.iterations=300",
	"examples/schools.yaml --set 'targets.grid={scale: [5]}' --set sample.replicates=2 --set sample.iterations=1200",
}

// hashingScript runs the experiments and prints the hash of every part of their tables.
func hashingScript(runner string) string {
	script := []string{"set -e"}
	for i, args := range experiments {
		script = append(script, fmt.Sprintf("%s run %s --out out/%d >log 2>&1 || { cat log; exit 1; }", runner, args, i),
			fmt.Sprintf("sha256sum out/%d/[!_]*/*.parquet", i))
	}
	return strings.Join(script, "\n")
}

// workspace returns a new folder with the experiments' files and a runner for the architecture.
func workspace(t *testing.T, architecture string, variables ...string) string {
	folder := t.TempDir()
	for _, source := range []string{"testdata", testenv.Path(t, "examples"), testenv.Path(t, "data")} {
		must(t, os.CopyFS(filepath.Join(folder, filepath.Base(source)), os.DirFS(source)))
	}
	_, err := testenv.Build("./cmd/runner", folder, append(variables, "GOARCH="+architecture)...)
	must(t, err)
	return folder
}

// emulate runs a shell script on an emulated processor with AVX-512, unless this one has it.
func emulate(t *testing.T, folder, script string) string {
	if slices.Contains(lanes.Paths(), lanes.AVX512) {
		return run(t, folder, "sh", "-c", script)
	}
	testenv.Program(t, "bochs")
	return run(t, testenv.Root(), ".ci/avx512", folder, script)
}

func TestTablesHaveTheSameBytesOnEveryProcessor(t *testing.T) {
	t.Parallel()
	native := func(t *testing.T, runner string) string {
		return run(t, workspace(t, runtime.GOARCH), "sh", "-c", hashingScript(runner))
	}
	arm64 := func(t *testing.T, path string, variables ...string) string {
		folder, qemu := workspace(t, "arm64", variables...), testenv.Program(t, "qemu-aarch64")
		if version := run(t, folder, qemu, "./runner", "--version"); !strings.HasSuffix(version, " "+path+"\n") {
			t.Errorf("the default path is not %s: %s", path, version)
		}
		return run(t, folder, "sh", "-c", hashingScript(qemu+" ./runner"))
	}
	want := native(t, "./runner")
	for name, hashes := range map[string]func(*testing.T) string{
		"portable":     func(t *testing.T) string { return native(t, "RUNNER_CPU=portable GOMAXPROCS=1 ./runner") },
		"neon":         func(t *testing.T) string { return arm64(t, "neon") },
		"arm64 purego": func(t *testing.T) string { return arm64(t, "portable", "GOFLAGS=-tags=purego") },
		"avx512": func(t *testing.T) string {
			return emulate(t, workspace(t, "amd64"), hashingScript("RUNNER_CPU=avx512 ./runner"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := hashes(t)
			for line := range strings.Lines(want) {
				if !strings.Contains(got, line) {
					t.Errorf("this part differs: %s", strings.Fields(line)[1])
				}
			}
			if len(got) != len(want) {
				t.Errorf("the parts are\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestKernelsOnAVX512(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	run(t, testenv.Root(), "env", "CGO_ENABLED=0", "GOARCH=amd64", "go", "test", "-c", "-o", folder, "./lanes")
	output := emulate(t, folder, "./lanes.test -test.short -test.v -test.skip '/(portable|avx2)'")
	if !strings.Contains(output, "avx512") {
		t.Errorf("no test took the AVX-512 path:\n%s", output)
	}
}
