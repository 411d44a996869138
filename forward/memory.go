package forward

// Large is a model whose target may take much memory, which a plan weighs before it builds any.
type Large interface {
	// Bytes estimates the memory of the target, from the settings.
	Bytes() float64
}

// LargeLanes is a target whose density may take much memory in each lane.
type LargeLanes interface {
	// LaneBytes estimates that memory.
	LaneBytes() float64
}

// NormalBytes estimates the memory of one normal in d dimensions: a triangle, a few vectors and their headers.
func NormalBytes(d int) float64 { return float64(4*d*(d+9) + 256) }
