package forward

import "github.com/roadrunner/roadrunner/lanes"

// Hierarchical is a target that may have effects: parameters whose prior has a scale σ that other parameters set.
type Hierarchical interface {
	// Standardised returns the same posterior over other coordinates, and the coordinates of each
	// effect, which are none if there is no such target.
	//
	// In place of an effect's unconstrained coordinate u it has z = (u - m)/s, where N(m, s²) is the product of the prior,
	// taken as N(μ, σ²), and of exp(shift·u - precision·u²/2), which stands for the likelihood. So zeros give the
	// non-centred form. The two matrices have a row for each coordinate, and its densities read them at each evaluation.
	// Its derived variables are each effect's m, and then its s.
	Standardised(precision, shift *lanes.Mat) (Target, []Rows)
}
