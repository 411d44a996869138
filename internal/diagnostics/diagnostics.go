// Package diagnostics computes the rank-normalised split R-hat and the bulk
// and tail effective sample sizes of Vehtari, Gelman, Simpson, Carpenter and
// Bürkner (2021), with ArviZ's conventions. Sums have a fixed order and no
// product is fused with a sum, so every processor gives the same bits.
package diagnostics

import (
	"math"
	"slices"
)

// MinDraws is the shortest chain whose halves have a variance.
const MinDraws = 4

// The tail ESS is the smaller of the ESS of these two quantiles (section 4.3).
const lowerTail, upperTail = 0.05, 0.95

// A Result holds the diagnostics of one variable. They are NaN if a chain is
// constant, is shorter than MinDraws, or holds a value that is not finite.
type Result struct {
	Rhat, BulkESS, TailESS float64
	// Constant reports that some chain never moved.
	Constant bool
}

// A Workspace holds buffers and tables that calls share, about 70 bytes a draw.
// The zero Workspace is ready to use, by one goroutine at a time.
type Workspace struct {
	sorter sorter
	scores scoreTable
	acov   autocovariance
	// draws and spare hold every draw; halves holds the split chains end to end.
	draws, spare []draw
	halves       []float64
}

// A draw is a value and its place in the split chains.
type draw struct {
	value float64
	place int
}

// middle is the place of the draw that a chain of odd length loses when it is split.
const middle = -1

// Diagnose takes one or more chains of equal length, and leaves them unchanged.
func (w *Workspace) Diagnose(chains [][]float64) Result {
	r := Result{Rhat: math.NaN(), BulkESS: math.NaN(), TailESS: math.NaN()}
	if len(chains[0]) < MinDraws {
		return r
	}
	r.Constant = slices.ContainsFunc(chains, isConstant)
	if r.Constant || !w.load(chains) {
		return r
	}
	n := len(chains[0]) / 2
	w.sorter.sort(w.draws, w.spare)
	r.TailESS = min(w.quantileESS(chains, lowerTail), w.quantileESS(chains, upperTail))

	ranked := w.draws
	if len(ranked) > len(w.halves) {
		ranked = slices.DeleteFunc(ranked, func(d draw) bool { return d.place == middle })
	}
	w.scores.normalise(w.halves, ranked)
	bulk := centre(w.halves, n)
	r.Rhat, r.BulkESS = bulk.rhat(), w.ess(bulk)

	// Folded draws show chains that share a location but not a scale (section 4.2).
	// Their R-hat is NaN when all lie equally far from the median.
	w.scores.normalise(w.halves, fold(w.spare, ranked))
	if folded := centre(w.halves, n).rhat(); folded > r.Rhat {
		r.Rhat = folded
	}
	return r
}

func isConstant(chain []float64) bool {
	return !slices.ContainsFunc(chain, func(x float64) bool { return x != chain[0] })
}

// load sizes the buffers, fills draws, and reports whether all are finite.
func (w *Workspace) load(chains [][]float64) bool {
	length := len(chains[0])
	n := length / 2
	w.draws, w.spare = resize(w.draws, len(chains)*length), resize(w.spare, len(chains)*length)
	w.halves = resize(w.halves, len(chains)*2*n)
	place := 0
	for c, chain := range chains {
		draws := w.draws[c*length:][:length]
		for i, x := range chain {
			if math.IsNaN(x - x) {
				return false
			}
			if i == n && length%2 == 1 {
				draws[i] = draw{x, middle}
				continue
			}
			draws[i] = draw{x, place}
			place++
		}
	}
	return true
}

// quantileESS is the ESS of the indicator that a draw is at most the quantile p.
func (w *Workspace) quantileESS(chains [][]float64, p float64) float64 {
	q, n := quantile(w.draws, p), len(chains[0])/2
	indicators := w.halves[:0]
	for _, chain := range chains {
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

// quantile interpolates from the nearer order statistic, as NumPy does: the last
// bit decides on which side of the quantile a draw falls.
func quantile(sorted []draw, p float64) float64 {
	whole, t := math.Modf(float64(p * float64(len(sorted)-1)))
	a, b := sorted[int(whole)].value, sorted[int(whole)+1].value
	if t < 0.5 {
		return a + float64((b-a)*t)
	}
	return b - float64((b-a)*(1-t))
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
