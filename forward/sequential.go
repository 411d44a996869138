package forward

// Sequential is a target whose energy can be estimated from its first few
// observations. Its [Density] is then an [Estimator].
type Sequential interface {
	// Observations counts the observations. It is 0 if the density has none.
	Observations() int
	// Hidden reports whether they come from a hidden Markov model, and so can be cut into blocks.
	Hidden() bool
	// Smoothed reports whether they enter only a kernel estimate. Such an energy
	// has the units of the data, and converges more slowly than a mean.
	Smoothed() bool
}

// An Estimator is a density that can be restricted to the observations seen so far.
type Estimator interface {
	// Estimate returns minus the energy Hₙ on the same lanes and data: the mean
	// log likelihood of the first n of N observations, plus the rest of the log
	// density over N. A kernel regression is made from the first n pairs, and
	// not divided. If block is above 0, a hidden Markov model starts afresh from
	// its stationary law after every block observations.
	//
	// The call costs about as much as some tens of evaluations on all N observations,
	// and each evaluation of its result costs no more than n observations do.
	Estimate(n, block int) (Density, error)
}
