package forward

// Large is a model whose target may take much memory, which a plan weighs before it builds
// any. Where the settings cannot tell, it is the target, which is weighed once it is built.
type Large interface {
	// Bytes estimates the memory of the target, without what all the cases share.
	Bytes() float64
}

// LargeLanes is a target whose density may take much memory in each lane.
type LargeLanes interface {
	// LaneBytes estimates that memory.
	LaneBytes() float64
}

// NormalBytes estimates the memory of one normal in d dimensions: a triangle, a few vectors and their headers.
func NormalBytes(d int) float64 { return float64(4*d*(d+9) + 256) }
