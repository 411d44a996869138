// Package diagnostics computes the rank-normalised split R-hat and the bulk
// and tail effective sample sizes of Vehtari, Gelman, Simpson, Carpenter and
// Bürkner (2021), with ArviZ's conventions. Sums have a fixed order and no
// product is fused with a sum, so every processor gives the same bits.
package diagnostics

import (
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/convergence"
)

// minDraws is the shortest chain whose halves have a variance.
const minDraws = 4

// The tail ESS is the smaller of the ESS of these two quantiles (section 4.3).
const lowerTail, upperTail = 0.05, 0.95

// Diagnose computes the diagnostics of the chains.
func (w *Workspace) Diagnose() convergence.Result {
	r := convergence.Result{Rhat: math.NaN(), BulkESS: math.NaN(), TailESS: math.NaN()}
	n := len(w.chains[0]) / 2
	if len(w.chains[0]) < minDraws || !w.finite() || slices.ContainsFunc(w.chains, isConstant) {
		return r
	}
	w.halves = resize(w.halves, len(w.chains)*2*n)
	r.TailESS = min(w.quantileESS(lowerTail), w.quantileESS(upperTail))
	w.scores.normalise(w.halves, w.runs)
	bulk := centre(w.halves, n)
	r.Rhat, r.BulkESS = bulk.rhat(), w.ess(bulk)
	// Folded draws show chains that share a location but not a scale (section 4.2).
	// Their R-hat is NaN when all lie equally far from the median.
	w.scores.normalise(w.halves, fold(w.spare, w.runs, len(w.halves)))
	if folded := centre(w.halves, n).rhat(); folded > r.Rhat {
		r.Rhat = folded
	}
	return r
}

func isConstant(chain []float64) bool {
	return !slices.ContainsFunc(chain, func(x float64) bool { return x != chain[0] })
}

// quantileESS is the ESS of the indicator that a draw is at most the quantile p.
func (w *Workspace) quantileESS(p float64) float64 {
	q, n := w.tailQuantile(p), len(w.chains[0])/2
	indicators := w.halves[:0]
	for _, chain := range w.chains {
		for _, half := range [][]float64{chain[:n], chain[len(chain)-n:]} {
			for _, x := range half {
				below := 0
				if x <= q {
					below = 1
				}
				indicators = append(indicators, float64(below))
			}
		}
	}
	return w.ess(centre(indicators, n))
}

// tailQuantile interpolates from the nearer order statistic, as NumPy does: the last
// bit decides on which side of the quantile a draw falls.
func (w *Workspace) tailQuantile(p float64) float64 {
	whole, t := math.Modf(float64(p * float64(w.defined-1)))
	a, b := w.inOrder(int(whole)), w.inOrder(int(whole)+1)
	if t < 0.5 {
		return a + float64((b-a)*t)
	}
	return b - float64((b-a)*(1-t))
}
