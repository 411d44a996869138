package formula

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/internal/testenv"
	"github.com/roadrunner/roadrunner/lanes"
)

// posterior reads the model of one of the shared examples.
func posterior(b *testing.B, name string) forward.Target {
	path := testenv.Path(b, "examples/posteriors/"+name+".yaml")
	text, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	_, model, _ := strings.Cut(string(text), "kind: formula\n")
	model, _, _ = strings.Cut(model, "  sample:")
	target, err := read(filepath.Dir(path), model)
	if err != nil {
		b.Fatal(err)
	}
	return target
}

// fastest returns the least time in nanoseconds that f takes in some short runs, which other processes have then hardly disturbed.
func fastest(f func()) float64 {
	const runs, runTime = 100, 200 * time.Microsecond
	least := math.Inf(1)
	f()
	for range runs {
		calls, start := 0, time.Now()
		for ; time.Since(start) < runTime; calls += 2 {
			f()
			f()
		}
		least = min(least, float64(time.Since(start))/float64(calls))
	}
	return least
}

// timeGradient reports the time for one lane of an evaluation, of the gradient alone, and of both.
func timeGradient(b *testing.B, target forward.Target, width int) {
	d, random := open(b, target, 0, width), rand.New(rand.NewPCG(1, 2))
	x, logDensity := lanes.NewMat(d.point.Rows(), width), lanes.NewVec(width, 0)
	gradient := x.Clone()
	for i := range x.Flat() {
		x.Flat()[i] = 0.1 + 0.3*random.Float64()
	}
	var evaluation, alone, both float64
	for b.Loop() {
		evaluation = fastest(func() { _ = d.Evaluate(logDensity, x) })
		alone = fastest(func() { _ = d.Gradient(nil, gradient, x) })
		both = fastest(func() { _ = d.Gradient(logDensity, gradient, x) })
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(evaluation/float64(width), "ns/evaluation")
	b.ReportMetric(alone/float64(width), "ns/gradient")
	b.ReportMetric(both/float64(width), "ns/both")
	b.ReportMetric(both/evaluation, "evaluations")
}

// Run these with -benchtime 1x.

func BenchmarkGradientOfPosteriors(b *testing.B) {
	for _, name := range []string{"schools", "logistic", "horseshoe", "irt", "counts", "volatility"} {
		for _, width := range []int{1, 4, 64} {
			b.Run(fmt.Sprintf("%s/lanes=%d", name, width), func(b *testing.B) { timeGradient(b, posterior(b, name), width) })
		}
	}
}

func BenchmarkGradientOfLines(b *testing.B) {
	_, csv := someData(1000)
	for i, w := range append(twins, twin{density: hiddenLine}) {
		b.Run(fmt.Sprint("model=", i), func(b *testing.B) {
			timeGradient(b, build(b, csv, fmt.Sprintf("%sdensity: [%q]", someParameters, w.density)), 4)
		})
	}
}
