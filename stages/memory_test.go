package stages

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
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
		"targets: {model: ^{kind: normal_mixture, dimension: 1000, components: [" + strings.Repeat("{weight: 1}, ", 1000) + "]}}": "would take 4.1 GB",
		"targets: {" + grid + ", model: ^{kind: student_t, dimension: 1000}}":                                                     "cases would together take",
		"simulate: {" + grid + ", model: ^{kind: lorenz96, k: 1000, j: 100}}":                                                     "cases would together take",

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
