package formula

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/roadrunner/roadrunner/forward"
	"github.com/roadrunner/roadrunner/lanes"
)

func BenchmarkEvaluate(b *testing.B) {
	for i, w := range append(twins, twin{density: hiddenLine}) {
		for _, size := range [][2]int{{40, 1}, {1000, 1}, {1000, 4}, {1000, 64}} {
			b.Run(fmt.Sprintf("model=%d/rows=%d/lanes=%d", i, size[0], size[1]), func(b *testing.B) {
				_, csv := someData(size[0])
				d := open(b, build(b, csv, fmt.Sprintf("%sdensity: [%q]", someParameters, w.density)), 0, size[1])
				x, dst := lanes.Repeat([]float64{-1, 0.5, 2, 0.3, 0.8}, size[1]), lanes.NewVec(size[1], 0)
				for b.Loop() {
					_ = d.Evaluate(dst, x)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size[1]), "ns/lane")
			})
		}
	}
}

// benchmarkAround times a target in blocks of several widths, whose points lie within some tenths of one.
func benchmarkAround(b *testing.B, target forward.Target, point []float64) {
	for _, width := range []int{1, 4, 64} {
		x, gradient, dst := nearby(point, width), lanes.NewMat(len(point), width), lanes.NewVec(width, 0)
		d := open(b, target, 0, width)
		for name, run := range map[string]func() error{
			"density":  func() error { return d.Evaluate(dst, x) },
			"gradient": func() error { return d.Gradient(dst, gradient, x) },
		} {
			b.Run(fmt.Sprintf("%s/lanes=%d", name, width), func(b *testing.B) {
				for b.Loop() {
					_ = run()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*width), "ns/lane")
			})
		}
	}
}

func nearby(point []float64, width int) *lanes.Mat {
	x, random := lanes.Repeat(point, width), rand.New(rand.NewPCG(1, 2))
	for i := range x.Flat() {
		x.Flat()[i] *= 1 + 0.1*random.NormFloat64()
	}
	return x
}

func BenchmarkPredators(b *testing.B) {
	benchmarkAround(b, build(b, "", "parameters: {k: {size: 6}}\ndensity: [u + v]\node: {time: 1..20, states: "+
		"{u: {initial: 'k[5]', rate: '(k[1] - k[2] * v) * u'}, v: {initial: 'k[6]', rate: '(k[4] * u - k[3]) * v'}}}"), []float64{0.6, 0.03, 0.74, 0.024, 28, 7})
}

func BenchmarkGaussianProcess(b *testing.B) {
	for _, n := range []int{50, 500} {
		_, csv := somePoints(n)
		b.Run(fmt.Sprint("rows=", n), func(b *testing.B) {
			benchmarkAround(b, build(b, csv, processLines+"density: ['y ~ multi_normal(0, K)']"), []float64{1.3, 0.8, 0.4})
		})
	}
}
