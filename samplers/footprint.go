package samplers

import "github.com/roadrunner/roadrunner/forward"

// An Extent is the size of one replicate's run.
type Extent struct{ Dimension, Chains, Iterations int }

// Large is an algorithm that holds more than am does.
type Large interface {
	// Holds estimates how many more normals, and how many more points, a lane holds at most.
	Holds(run Extent) (normals, points float64)
}

// Linear is an algorithm whose time and memory grow only in proportion to the dimension. It asks for no warm-up.
type Linear interface {
	// Points estimates how many a lane holds at most.
	Points(run Extent) float64
}

// MaxQuadratic is the most dimensions that any other algorithm may have.
const MaxQuadratic = 1000

// IsLinear reports whether the algorithm is [Linear].
func IsLinear(a Algorithm) bool {
	_, linear := a.(Linear)
	return linear
}

// Footprint estimates the bytes that one lane of the algorithm takes, warm-up included.
func Footprint(a Algorithm, run Extent) float64 {
	normals, points := (&AdaptiveMixture{}).Holds(run)
	if large, ok := a.(Large); ok {
		moreNormals, morePoints := large.Holds(run)
		normals, points = normals+moreNormals, points+morePoints
	}
	if linear, ok := a.(Linear); ok {
		normals, points = 0, linear.Points(run)
	}
	// A point's header and padding come to about 16 numbers.
	return float64(normals*forward.NormalBytes(run.Dimension)) + float64(points*float64(8*(run.Dimension+16)))
}

// copies is how many times a component is held while the warm-up hands over: by the guess,
// the pilot and its refitter, and by the old and the new sampler's proposals and moments.
const copies = 10

// funnelCopies is the room, in normals, of the square matrices that straightening a funnel takes.
const funnelCopies = 16

// Holds implements [Large]. Each chain has its residuals from every component.
func (a *AdaptiveMixture) Holds(run Extent) (normals, points float64) {
	count := a.components(run.Dimension) + 1
	return float64(copies*count + funnelCopies), float64(window + run.Chains*(8+2*count))
}

// Holds implements [Large]. The warm-up fits a component to each region.
func (a *Regions) Holds(run Extent) (normals, points float64) {
	return (&AdaptiveMixture{Components: a.count()}).Holds(run)
}

// Holds implements [Large]. Version 2 keeps every state up to t0.
func (a *RoadRunner) Holds(run Extent) (normals, points float64) {
	if normals, points = a.Regions.Holds(run); a.Reassign {
		points += float64(min(a.AdaptAfter, run.Iterations) * run.Chains)
	}
	return normals, points
}

// Holds implements [Large]. Each temperature has a proposal and its own chains, twice over when the warm-up hands over.
func (a *Tempering) Holds(run Extent) (normals, points float64) {
	count := a.temperatures(run.Dimension)
	return float64(2 * count), float64(2 * count * 6 * run.Chains)
}
