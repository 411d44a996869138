package experiments

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/internal/config"
)

// The seeds are small, since planning starts a replicate of every cell.
var seeds = []string{`stages:
  targets: {grid: {d: [1, 2]}, model: {kind: normal_mixture, dimension: d, components: [{weight: 1, mean: 0, covariance: 1}]}}
  sample: &s {from: targets, replicates: 2, iterations: 9, chains: 2, samplers: [am], tuning: {covariance: d}, keep: {draws: true}}
  more: {<<: *s, kind: sample, checkpoints: 3, samplers: {r: {kind: raptor}}}
  metrics: {from: [sample, more], measure: [rhat, estimate]}
  aggregate: {from: metrics, baseline: am}
`, `name: x
stages:
  targets: {cases: [{n: 3, w: a}], model: {kind: formula, parameters: {m: {size: n, lower: 0}}, let: {e: m}, density: [y ~ poisson(e)], rows: n, simulate: y, truth: {m: 1}}}
  sample: {from: targets, starts: [{m: 1}], burn_in: 2, iterations: 9}
  anneal: {from: targets, iterations: 9}
`, `stages:
  targets: {model: {kind: student_t, dimension: 2, df: 3, correlation: 0.5}}
  sample: {from: targets, starts: [[0, 1]], iterations: 9, samplers: [roadrunner, dram, tempering], tuning: {covariance: [1, 2]}}
  metrics: {from: sample, measure: [squared_error]}
  aggregate: {from: metrics}
  compare: {from: aggregate, against: reference.csv}
`, `stages:
  simulate: {replicates: 9, model: {kind: lorenz96, k: 4, j: 4}}
  targets: {from: simulate, model: {kind: lorenz96_closure}}
`}

// outward matches what could make a plan start a program or call a server, and the escapes that could spell it.
var outward = regexp.MustCompile(`program|umbridge|\\|!!`)

// loader returns a check that an experiment gives a plan or a placed error.
func loader(t testing.TB) func(t *testing.T, text string, assignments ...string) error {
	folder := t.TempDir() + "/"
	if err := os.WriteFile(filepath.Join(folder, "reference.csv"), []byte("sampler,metric,mean,mcse\ndram,squared_error,1,0\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return func(t *testing.T, text string, assignments ...string) error {
		if outward.MatchString(text + strings.Join(assignments, " ")) {
			t.Skip()
		}
		_, err := load(config.Source{Name: "x.yaml", Folder: folder, Text: text}, folder, assignments)
		if located, ok := errors.AsType[*config.Error](err); err != nil && (!ok || located.File == "" || strings.Contains(located.Message, "panic: ")) {
			t.Fatalf("%s%q\nthe error is %q", text, assignments, err)
		}
		return err
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range seeds {
		f.Add(seed, "seed=2")
	}
	try := loader(f)
	f.Fuzz(func(t *testing.T, text, assignment string) { _ = try(t, text, assignment) })
}

var oddValues = strings.Split(`0|1|2|-1|0.5|3|1e-300|1e300|1e9|null|""|x|d|true|[]|[1]|[0, 0]|[[1]]|[[1, 2], [2, 1]]|[null]|{}|{x: 1}|[{}]|pad([])|targets|[sample, sample]`, "|")

// settingPaths lists, for each seed, the settings that the reference gives for the kinds in it.
func settingPaths() [][]string {
	places := map[string][]string{"Stage": {"%s."}, "Model": {"targets.model."}, "System": {"simulate.model."}, "Sampler": {"sample.tuning."}}
	paths := make([][]string, len(seeds))
	var family, kind string
	for line := range strings.Lines(Reference()) {
		if words := strings.Fields(strings.ReplaceAll(line, "`", "")); strings.HasPrefix(line, "## ") {
			family = words[1]
		} else if strings.HasPrefix(line, "### ") {
			kind = words[1]
		} else if strings.HasPrefix(line, "| `") {
			for i, seed := range seeds {
				for _, place := range places[family] {
					if strings.Contains(seed, kind) || family == "Sampler" && i == 1 {
						paths[i] = append(paths[i], strings.NewReplacer("%s", kind, "NAME", "m", ".N.", ".1.").Replace(place+words[1]))
					}
				}
			}
		}
	}
	return paths
}

// FuzzSettings gives odd values to real settings, which few mutated texts do.
func FuzzSettings(f *testing.F) {
	try, paths := loader(f), settingPaths()
	for i := range seeds {
		f.Add(uint8(i), []byte{0, 1})
	}
	f.Fuzz(func(t *testing.T, seed uint8, choices []byte) {
		i := int(seed) % len(seeds)
		var assignments []string
		for ; len(choices) > 1 && len(assignments) < 3; choices = choices[2:] {
			assignments = append(assignments, fmt.Sprintf("%s=%s", paths[i][int(choices[0])%len(paths[i])], oddValues[int(choices[1])%len(oddValues)]))
		}
		_ = try(t, seeds[i], assignments...)
	})
}

func TestOddValuesOfEverySettingGiveAPlanOrAPlacedError(t *testing.T) {
	try := loader(t)
	for i, paths := range settingPaths() {
		if err := try(t, seeds[i]); err != nil || len(paths) == 0 {
			t.Fatalf("seed %d has %d settings: %v", i, len(paths), err)
		}
		for _, path := range paths {
			for _, value := range oddValues {
				_ = try(t, seeds[i], path+"="+value)
			}
		}
	}
}
