package samplers

import "github.com/roadrunner/roadrunner/lanes"

// The shapes of a [Partition].
const (
	// ByPlanes has a plane between each pair of regions, laid out as lanes.NewPlanes says.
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

// Classify puts the region of each lane's point in dst. It overwrites scratch,
// which has the shape of points.
func (p Partition) Classify(dst lanes.Vec, points, scratch *lanes.Mat) {
	if p.Shape == ByPlanes {
		lanes.SideOfShared(dst, points, p.Values, p.Regions)
		return
	}
	lanes.NewMixture(lanes.NormalsFrom(p.Values, p.Regions, points.Rows())).Likeliest(dst, points, scratch)
}
