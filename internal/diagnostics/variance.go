package diagnostics

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/stats"
	"github.com/roadrunner/roadrunner/lanes"
)

// centred is a set of chains of length n, end to end, each less its own mean.
type centred struct {
	values []float64
	n      int
	// within is W, the mean of the chains' variances; total is var⁺ of equation (3).
	within, total float64
}

// centre subtracts each chain's mean in place.
func centre(values []float64, n int) centred {
	var means stats.Moments
	scatter := 0.0
	for start := 0; start < len(values); start += n {
		chain := values[start:][:n]
		mean := sum(chain) / float64(n)
		means.Add(mean)
		lanes.Affine(chain, chain, 1, -mean)
		scatter += dot(chain, chain)
	}
	scatter /= means.Count
	return centred{values, n, scatter / float64(n-1), scatter/float64(n) + means.Variance()}
}

// rhat is equation (4).
func (c centred) rhat() float64 { return math.Sqrt(c.total / c.within) }

// ess is equations (10) to (13): the autocorrelations are summed in pairs while
// the pairs are positive, each held to at most the one before (Geyer 1992).
func (w *Workspace) ess(c centred) float64 {
	draws := float64(len(c.values))
	if c.total == 0 {
		return draws
	}
	w.acov.reset(c)
	rho := func(lag int) float64 { return 1 - (c.within-w.acov.at(lag))/c.total }

	even, pair := 1.0, 1+rho(1)
	pairs, bound := 0.0, pair
	for lag := 2; lag < c.n-2 && pair > 0; lag += 2 {
		bound = min(bound, pair)
		pairs += bound
		even = rho(lag)
		pair = even + rho(lag+1)
	}
	tau := pairs + pairs - 1
	// Half of the pair that ends the sum steadies the estimate for antithetic chains.
	if even > 0 || pair >= 0 {
		tau += even
	}
	return draws / max(tau, math.Ln10/lanes.LogOf(draws))
}
