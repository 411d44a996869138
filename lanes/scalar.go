package lanes

import "math"

// LogTwoPi is ln 2π.
const LogTwoPi = 1.8378770664093454835606594728112

// ExpOf returns eˣ with the bits that [Exp] gives. Those of math.Exp differ between processors.
func ExpOf(x float64) float64 { return of(Exp, x) }

// LogOf returns ln x with the bits that [Log] gives.
func LogOf(x float64) float64 { return of(Log, x) }

// LgammaOf returns ln Γ(x) with the bits that [Lgamma] gives.
func LgammaOf(x float64) float64 { return of(Lgamma, x) }

func of(kernel func(dst, x Vec), x float64) float64 {
	v := [1]float64{x}
	kernel(v[:], v[:])
	return v[0]
}

// Dot returns Σxᵢyᵢ over the length of x, with the same bits on every processor, which gonum's has not.
func Dot(x, y []float64) (sum float64) {
	for i, v := range x {
		sum = math.FMA(v, y[i], sum)
	}
	return sum
}

// Count returns how many lanes of v hold value.
func Count(v Vec, value float64) int {
	// Folded into rows, v is counted by whole vectors, several at a time.
	var counts [2 * cacheLine]float64
	whole := len(v) - len(v)%len(counts)
	tally(counts[:], v[:whole].Fold(len(counts)), value)
	total := 0
	for _, n := range counts {
		total += int(n)
	}
	for _, x := range v[whole:] {
		if x == value {
			total++
		}
	}
	return total
}
