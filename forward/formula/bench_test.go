package formula

import (
	"fmt"
	"testing"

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
