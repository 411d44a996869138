package stages

import (
	"fmt"
	"math/rand/v2"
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

		"targets: {" + strings.Replace(grid, "[1, 2]", "[1, 2, 3, 4, 5, 6, 7, 8, 9]", 1) + ", model: ^{kind: formula, parameters: {m: {}}, density: ['-abs((1..100000) - m)']}}": "cases would together take",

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

func TestASurveyRefusesAHugeGridEarlyAndNoGridThatFits(t *testing.T) {
	for name, c := range map[string]struct {
		cases, refusedBy int
		bytes            func(i int) float64
	}{
		"ten times too large": {10_000, 12, func(int) float64 { return 1e6 }},
		"a third are large":   {30_000, 60, func(i int) float64 { return []float64{1e3, 1e4, 1e6}[i%3] }},
		"a few are huge":      {10_000, 400, func(i int) float64 { return []float64{2e7, 1e3}[min(i%20, 1)] }},
		"just fits":           {10_000, 0, func(i int) float64 { return []float64{1e3, 198e3}[i%2] }},
		"the first are large": {10_000, 0, func(i int) float64 { return []float64{9e7, 1e3}[min(i/10, 1)] }},
	} {
		s, refusedAt := survey{cases: c.cases}, 0
		for n, i := range s.order() {
			if s.add(c.bytes(i), "rows") != nil {
				refusedAt = n + 1
				break
			}
		}
		if refusedAt > c.refusedBy || (refusedAt == 0) != (c.refusedBy == 0) {
			t.Errorf("%s: refused at case %d", name, refusedAt)
		}
	}
}

func TestASurveyAcceptsAGridThatJustFitsInAnyOrder(t *testing.T) {
	const cases, large = 2000, 200
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 3000 {
		s := survey{cases: cases}
		for _, i := range random.Perm(cases) {
			bytes := 0.0
			if i < large {
				bytes = 1e9 / large
			}
			if err := s.add(bytes, "rows"); err != nil {
				t.Fatalf("order %d, after %d cases: %v", trial, s.weighed, err)
			}
		}
	}
}
