package formula

import (
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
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
	const runs, runTime = 40, 100 * time.Microsecond
	least, calls := math.Inf(1), 1
	f()
	for range runs {
		start := time.Now()
		for range calls {
			f()
		}
		least = min(least, float64(time.Since(start))/float64(calls))
		calls = 1 + int(float64(runTime)/least)
	}
	return least
}

// A timing is the nanoseconds in one lane for an evaluation, for the gradient alone, and for both.
type timing struct{ evaluation, gradient, both float64 }

func timeGradient(d *density, point []float64) timing {
	width := d.point.Width()
	x, gradient, logDensity := lanes.Repeat(point, width), d.point.Clone(), lanes.NewVec(width, 0)
	return timing{
		fastest(func() { _ = d.Evaluate(logDensity, x) }) / float64(width),
		fastest(func() { _ = d.Gradient(nil, gradient, x) }) / float64(width),
		fastest(func() { _ = d.Gradient(logDensity, gradient, x) }) / float64(width),
	}
}

func reportGradient(b *testing.B, target forward.Target, width int) {
	d := open(b, target, 0, width)
	point := slices.Repeat([]float64{0.2}, d.point.Rows())
	least := timeGradient(d, point)
	for b.Loop() {
		t := timeGradient(d, point)
		least = timing{min(t.evaluation, least.evaluation), min(t.gradient, least.gradient), min(t.both, least.both)}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(least.evaluation, "ns/evaluation")
	b.ReportMetric(least.gradient, "ns/gradient")
	b.ReportMetric(least.both, "ns/both")
}

func BenchmarkGradientOfPosteriors(b *testing.B) {
	// The last path is the usual one.
	for _, path := range lanes.Paths() {
		if err := lanes.Use(path.String()); err != nil {
			b.Fatal(err)
		}
		for _, name := range []string{"schools", "logistic", "horseshoe", "irt", "counts", "volatility"} {
			for _, width := range []int{1, 4, 16, 64} {
				b.Run(fmt.Sprintf("%v/%s/lanes=%d", path, name, width), func(b *testing.B) { reportGradient(b, posterior(b, name), width) })
			}
		}
	}
}

func BenchmarkGradientOfManyGroups(b *testing.B) {
	for _, groups := range []int{1000, 10_000, 99_000} {
		b.Run(fmt.Sprint("groups=", groups), func(b *testing.B) { reportGradient(b, build(b, groupedCounts(groups), groupedModel), 4) })
	}
}

// BenchmarkGradientInEvaluations reports what the log density and its gradient together cost, over random formulas on 1,000 rows.
func BenchmarkGradientInEvaluations(b *testing.B) {
	var costs []float64
	for b.Loop() {
		for _, formulas := range []iter.Seq2[string, forward.Target]{randomExpressions(b, 200, 1000), randomLines(b, 200, 1000)} {
			for text, target := range formulas {
				d, cost := open(b, target, 0, 4), math.Inf(1)
				var t timing
				for try := 0; try < 3 && cost > 3; try++ {
					t = timeGradient(d, oddPoint)
					cost = min(cost, t.both/t.evaluation)
				}
				if costs = append(costs, cost); cost > 4 {
					fmt.Printf("%s: %.0f ns, against %.0f ns\n", text, t.both, t.evaluation)
				}
			}
		}
	}
	slices.Sort(costs)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(costs[len(costs)/2], "median")
	b.ReportMetric(costs[len(costs)-1], "most")
}
