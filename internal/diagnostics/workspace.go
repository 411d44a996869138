package diagnostics

import (
	"iter"
	"math"
	"slices"

	"github.com/roadrunner/roadrunner/internal/radix"
	"github.com/roadrunner/roadrunner/internal/stats"
)

// A Workspace holds the sorted draws of one variable, and buffers that serve
// the next too: about 70 bytes a draw. It is for one goroutine at a time.
type Workspace struct {
	chains [][]float64
	// runs holds, in rising order, the draws that are not NaN; defined counts them.
	runs, spare []run
	defined     int
	// halves holds a number for each draw of the split chains, end to end.
	halves []float64
	// ratios holds importance ratios.
	ratios []float64

	sorter radix.Sorter
	scores scoreTable
	acov   autocovariance
}

// A run is consecutive draws with one value, as rejections make them. Its place
// counts in the split chains. A chain of odd length loses its middle draw when
// it is split, which is a run of length 0.
type run = radix.Run

// Sort takes one or more chains of equal length, which must not change while
// they are in use, and returns w.
func (w *Workspace) Sort(chains [][]float64) *Workspace {
	length := len(chains[0])
	n := length / 2
	w.chains, w.runs, w.defined = chains, slices.Grow(w.runs[:0], len(chains)*length), 0
	for c, chain := range chains {
		w.addRuns(chain[:n], 2*c*n)
		w.addRuns(chain[length-n:], (2*c+1)*n)
		if length%2 == 1 && !math.IsNaN(chain[n]) {
			w.runs, w.defined = append(w.runs, run{Value: chain[n]}), w.defined+1
		}
	}
	w.spare = resize(w.spare, len(w.runs))
	w.sorter.Sort(w.runs, w.spare)
	return w
}

// addRuns asks twice whether a draw is new, so that both become conditional moves:
// no processor could predict a branch on it.
func (w *Workspace) addRuns(half []float64, place int) {
	runs, end := w.runs[:cap(w.runs)], len(w.runs)
	previous, first, undefined := math.NaN(), 0, 0
	for i, x := range half {
		if math.IsNaN(x) {
			previous, undefined = x, undefined+1
			continue
		}
		if math.Float64bits(x) != math.Float64bits(previous) {
			first = i
		}
		if math.Float64bits(x) != math.Float64bits(previous) {
			end++
		}
		runs[end-1], previous = run{Value: x, Place: int32(place + first), Length: int32(i + 1 - first)}, x
	}
	w.runs, w.defined = runs[:end], w.defined+len(half)-undefined
}

// Quantile is that of [stats.Sorted], over all the chains.
func (w *Workspace) Quantile(p float64) float64 { return stats.Quantile(p, w.defined, w.inOrder) }

// Distinct yields the values in rising order, each with the number of draws that have it.
func (w *Workspace) Distinct() iter.Seq2[float64, int] {
	return func(yield func(float64, int) bool) {
		count := 0
		for i, r := range w.runs {
			if count += int(max(r.Length, 1)); i+1 < len(w.runs) && w.runs[i+1].Value == r.Value {
				continue
			}
			if !yield(r.Value, count) {
				return
			}
			count = 0
		}
	}
}

// inOrder returns the draw that has i smaller ones.
func (w *Workspace) inOrder(i int) float64 { return nth(w.runs, i, 1) }

// nth returns the value with the index i, where a middle draw counts as often as given.
func nth(runs []run, i int, middle int32) float64 {
	for _, r := range runs {
		if i -= int(max(r.Length, middle)); i < 0 {
			return r.Value
		}
	}
	return math.NaN()
}

func (w *Workspace) finite() bool {
	return w.defined == len(w.chains)*len(w.chains[0]) && !math.IsInf(w.runs[0].Value, 0) && !math.IsInf(w.runs[len(w.runs)-1].Value, 0)
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
