package lanes

import "testing"

func BenchmarkElementwise(b *testing.B) {
	x, y, z := NewVec(256, 0.7), NewVec(256, 0), NewMat(16, 64)
	random := Replicates{Count: z.width}.Streams("benchmark", 0)
	for _, c := range []struct {
		name    string
		numbers int
		run     func()
	}{
		{"exp", len(x), func() { Exp(y, x) }},
		{"log", len(x), func() { Log(y, x) }},
		{"normal", len(z.data), func() { random.Normals(z) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.run()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*c.numbers), "ns/number")
		})
	}
}
