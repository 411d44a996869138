package stages

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/forward/formula"
	"github.com/roadrunner/roadrunner/internal/config"
)

func TestWhatNeedsTooMuchMemoryIsRefusedBeforeItIsAllocated(t *testing.T) {
	const (
		wide   = "targets: {model: {kind: banana, dimension: 1000}}\nsample: {from: targets, "
		narrow = "targets: {model: {kind: banana}}\nsample: {from: targets, "
	)
	counts := make([]int, 200)
	for i := range counts {
		counts[i] = i
	}
	grid := "grid: {a: " + strings.ReplaceAll(fmt.Sprint(counts), " ", ", ") + ", b: [1, 2]}"
	for text, want := range map[string]string{
		"targets: {model: ^{kind: normal_mixture, dimension: 1000, components: [" + strings.Repeat("{weight: 1}, ", 1000) + "]}}":                      "would take 4.1 GB",
		"targets: {" + grid + ", model: ^{kind: student_t, dimension: 1000}}":                                                                          "cases would together take",
		"simulate: {" + strings.Replace(grid, "}", ", c: [1, 2, 3]}", 1) + ", model: ^{kind: lorenz96, k: 1000}}":                                      "cases would together take",
		"targets: {model: {kind: formula, parameters: {m: {}}, truth: {m: 0}, rows: ^1e7, simulate: [x, y], density: [x ~ normal(m), y ~ normal(m)]}}": "20000000 simulated values",

		wide + "chains: 1000, samplers: {rapt: ^{regions: 32}}}":                                 "a replicate of rapt would take",
		wide + "samplers: {adaptive_mixture: ^{components: 32}}}":                                "a replicate of adaptive_mixture would take",
		wide + "chains: 100, samplers: [^tempering]}":                                            "a replicate of tempering would take",
		narrow + "iterations: 1e9, samplers: {roadrunner: ^{reassign: true, adapt_after: 1e8}}}": "a smaller adapt_after",

		"targets: {" + grid + ", model: {kind: banana, dimension: 1000}}\nsample: {from: ^targets, starts: [" + strings.Repeat("0, ", 100) + "]}": "starts and checkpoints",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused(t, text, want)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > 100e6 {
			t.Errorf("%.100s: the refusal allocated %d bytes", text, taken)
		}
	}
	// States are kept only as long as the chain runs.
	must(planText(".", narrow+"samplers: {roadrunner: {reassign: true, adapt_after: 1e8}}}"))(t)
}

func TestAFormulaWeighsWhatItsCasesDoNotShare(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "y.csv", "y\n"+strings.Repeat("1\n2\n", 5000))
	for data, columns := range map[string]int{"y": 0, "y / 3": 1} {
		model := formula.Model{}
		node := must(config.Parse(config.Source{Folder: dir + "/", Text: `{data: y.csv, parameters: {m: {}}, density: ["` + data + ` ~ student_t(3, m, 1)"]}`}))(t)
		if err := node.Decode(&model, nil); err != nil {
			t.Fatal(err)
		}
		if bytes := forward.TraitsOf(must(model.Target())(t)).Bytes; int(bytes/80_000) != columns {
			t.Errorf("%s takes %g bytes, want those of %d columns", data, bytes, columns)
		}
	}
}
