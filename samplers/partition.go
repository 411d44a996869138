package samplers

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

// The shapes of a [Partition].
const (
	// ByPlanes has a plane between each pair of regions, laid out as kernel.NewPlanes says.
	ByPlanes = "planes"
	// ByNormals gives a point to the normal with the highest density there.
	ByNormals = "normals"
)

// A Partition is one replicate's regions, as plain data.
type Partition struct {
	Shape   string
	Regions int
	Values  []float64
}

// A Classifier puts the region of each lane's point in dst. It overwrites scratch,
// which has the shape of points.
type Classifier func(dst lanes.Vec, points, scratch *lanes.Mat)

// Classifier prepares the partition for many points in d dimensions.
func (p Partition) Classifier(d int) Classifier {
	if p.Shape == ByPlanes {
		return func(dst lanes.Vec, points, _ *lanes.Mat) { kernel.RegionShared(dst, points, p.Values, p.Regions) }
	}
	return kernel.NewMixture(lanes.NormalsFrom(p.Values, p.Regions, d)).Likeliest
}
