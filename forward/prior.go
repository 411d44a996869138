package forward

import "github.com/roadrunner/roadrunner/lanes"

// Bayesian is a target that can tell its prior from the rest of its density.
type Bayesian interface {
	// OpenPrior returns the prior for a block.
	OpenPrior(replicates lanes.Replicates) (Prior, error)
}

// A Prior is a proper distribution of some of a target's parameters, given the others, in the
// coordinates of [Space.Unconstrained]. It is where a fit's search sets out from.
type Prior interface {
	// Covers reports whether the coordinate with this index is one of those.
	Covers(coordinate int) bool
	// Draw fills the covered rows of u, given the other rows.
	Draw(u *lanes.Mat, random *lanes.Streams)
	// Evaluate puts the log density of the covered rows in dst, up to a constant, with their Jacobian.
	Evaluate(dst lanes.Vec, u *lanes.Mat)
}
