package samplers

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/lanes"
)

type fitter struct {
	fit    *lanes.Normals
	misfit lanes.Vec

	points, logG, logRatios *lanes.Mat
	seen                    int

	shares, a, b *lanes.Mat
	moments      *moments
}

func newFitter(b *Block, fit *lanes.Normals) *fitter {
	memory := int(kMem)
	if b.Iterations > 0 {
		memory = min(memory, b.Iterations*len(b.Chains))
	}
	return &fitter{
		fit: fit, misfit: b.Vec(),
		points: b.Mat(memory * b.Dimension), logG: b.Mat(memory), logRatios: b.Mat(memory),
		shares: b.Mat(memory * fit.Count), a: b.Mat(memory), b: b.Mat(memory),
		moments: &moments{
			Normals: lanes.NewNormals(2*fit.Count, b.Dimension, b.Width), weights: b.Mat(2 * fit.Count),
			lost: slices.Repeat([]float64{0}, 2*fit.Count), scale: 1, scratch: b.Mat(2 * b.Dimension),
		},
	}
}

func (f *fitter) point(i int) *lanes.Mat {
	return f.points.Slice(i*f.fit.Dimension, (i+1)*f.fit.Dimension)
}

func (f *fitter) sharesOf(i int) *lanes.Mat { return f.shares.Slice(i*f.fit.Count, (i+1)*f.fit.Count) }

func (f *fitter) remember(y *Candidate, logG lanes.Vec) {
	i := f.seen % f.logG.Rows()
	f.seen++
	copy(f.point(i).Flat(), y.Y.Flat())
	copy(f.logG.Row(i), logG)
	lanes.Sub(f.logRatios.Row(i), y.LogDensity, logG)
}

func (f *fitter) refit(steps int) {
	m, width, d, count := min(f.seen, f.logG.Rows()), f.fit.Width(), f.fit.Dimension, f.fit.Count
	limit := max(kCMin, kClip * math.Sqrt(float64(m)/(1+kCD*float64(d*d))))
	heights, scratch, logWeight := lanes.NewMat(count, width), lanes.NewMat(d, width), lanes.NewVec(width, 0)
	lanes.Heights(heights, f.fit.Mat, d)
	for k := range count {
		lanes.Log(logWeight, f.fit.Weight(k))
		lanes.Add(heights.Row(k), heights.Row(k), logWeight)
	}
	for i := range m {
		lanes.Attribute(f.sharesOf(i), f.a.Row(i), f.point(i), f.logG.Row(i), f.fit.Mat, heights, scratch, limit)
	}
	distance, anchor := lanes.NewVec(width, 0), lanes.NewVec(width, 0)
	lanes.Level(f.b.Slice(0, m), distance, anchor, f.a.Slice(0, m), f.logRatios.Slice(0, m), limit)
	for lane := range distance {
		f.misfit[lane] += (distance[lane] - f.misfit[lane]) / (1 + float64(steps)/10000)
	}
	k0 := float64(steps) / kK0
	meanAnchor, scaleAnchor := lanes.NewVec(width, 0), lanes.NewVec(width, 0)
	lanes.Affine(meanAnchor, anchor, kK4*float64(d), k0+kK1*float64(d))
	lanes.Affine(scaleAnchor, anchor, kK5*float64(d), k0+kK2*float64(d))
	lanes.Affine(anchor, anchor, kK3*float64(d*d), k0+kK2*float64(d))
	for k := range 2 * count {
		normal := f.moments.Range(k, k+1)
		copy(normal.Flat(), f.fit.Range(k%count, k%count+1).Flat())
		lanes.Anchor(normal.Mat, anchor, d)
	}
	for i := range m {
		lanes.Split(f.moments.weights, f.sharesOf(i), f.a.Row(i), f.b.Row(i))
		f.moments.add(f.point(i))
	}
	total := lanes.NewVec(width, 0)
	for k := range count {
		lanes.Transport(f.fit.Range(k, k+1).Mat, f.moments.Range(k, k+1).Mat, f.moments.Range(count+k, count+k+1).Mat, scratch, anchor, meanAnchor, scaleAnchor, k0+2, kFloor, d)
		lanes.Add(total, total, f.fit.Weight(k))
	}
	for k := range count {
		lanes.Div(f.fit.Weight(k), f.fit.Weight(k), total)
	}
}
