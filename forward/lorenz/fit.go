package lorenz

import (
	"math"

	"github.com/roadrunner/roadrunner/lanes"
)

// FittedDegree is the highest degree of the least-squares closures.
const FittedDegree = 4

// A Fit gathers what least squares needs to fit the coupling term U by a polynomial in X.
type Fit struct {
	// Powers holds ΣXⁱ, and Products ΣXⁱU.
	Powers   [2*FittedDegree + 1]float64
	Products [FittedDegree + 1]float64
	// Square is ΣU².
	Square float64
}

// Fit sums over the window's samples and sites. The window must have a coupling term.
func (w Window) Fit() (f Fit) {
	for t := 1; t < len(w.Slow); t++ {
		for k, x := range w.Slow[t] {
			u, power := w.Coupling[t][k], 1.0
			f.Square += float64(u * u)
			for i := range f.Powers {
				f.Powers[i] += power
				if i < len(f.Products) {
					f.Products[i] += float64(power * u)
				}
				power = float64(power * x)
			}
		}
	}
	return f
}

// Add takes in the sums of other.
func (f *Fit) Add(other Fit) {
	lanes.Add(f.Powers[:], f.Powers[:], other.Powers[:])
	lanes.Add(f.Products[:], f.Products[:], other.Products[:])
	f.Square += other.Square
}

// Closure returns the best polynomial of that degree, and the standard deviation
// of what it leaves. It returns nil if X takes too few values to fix one.
func (f Fit) Closure(degree int) (theta []float64, residual float64) {
	n := degree + 1
	gram := newTriangle(n)
	for i := range n {
		copy(gram.row(i), f.Powers[i:])
	}
	w, rank := whiten(gram, n)
	if rank < n {
		return nil, math.NaN()
	}
	// The normal equations Gθ = p give θ = WᵀWp.
	theta, rest := make([]float64, n), f.Square
	for i := range n {
		projection := lanes.Dot(w.row(i), f.Products[:])
		rest -= float64(projection * projection)
		for j, v := range w.row(i) {
			theta[j] += float64(projection * v)
		}
	}
	return theta, math.Sqrt(max(rest, 0) / f.Powers[0])
}
