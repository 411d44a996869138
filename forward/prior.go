package forward

import "github.com/roadrunner/roadrunner/lanes"

// Bayesian is a target that can tell its prior from the rest of its density.
type Bayesian interface {
	// OpenPrior returns the prior for a block of so many lanes.
	OpenPrior(width int) Prior
}

// A Prior is a proper distribution of some of a target's parameters, given the others.
// It is where a fit's search sets out from. Its density need not have its constants.
type Prior interface {
	Density
	// Covers reports whether a point's row is one of those. Each such row has a coordinate of its own.
	Covers(row int) bool
	// Draw fills the covered rows of x, given the other rows, from a stream of one lane.
	Draw(x *lanes.Mat, stream *lanes.Streams)
}
