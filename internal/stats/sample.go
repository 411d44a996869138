// Package stats describes the values of many replicates and compares means.
// NaN stands for what is undefined. Sums run in the order of the values and no
// product is fused with a sum, so every processor gives the same bits.
package stats

import (
	"math"

	"github.com/roadrunner/roadrunner/internal/radix"
)

// Moments holds the count, mean and scatter of some values.
type Moments struct {
	Count float64
	Mean  float64
	// Scatter is the sum of squared deviations from the mean.
	Scatter float64
}

// Merge takes in the values that other describes (Chan, Golub and LeVeque 1979).
func (m *Moments) Merge(other Moments) {
	if other.Count == 0 {
		return
	}
	delta, share := other.Mean-m.Mean, other.Count/(m.Count+other.Count)
	m.Mean += float64(share * delta)
	m.Scatter += other.Scatter + float64(m.Count*share*delta*delta)
	m.Count += other.Count
}

// Add takes in one value.
func (m *Moments) Add(x float64) { m.Merge(Moments{Count: 1, Mean: x}) }

// Variance is the unbiased estimate, which takes two values.
func (m Moments) Variance() float64 {
	if m.Count < 2 {
		return math.NaN()
	}
	return m.Scatter / (m.Count - 1)
}

// An Estimate is the mean of independent replicates.
type Estimate struct {
	Count int
	// MCSE is the Monte Carlo standard error of Mean.
	Mean, SD, MCSE float64
	// Skewness is that of the replicates, and 0 if they do not spread.
	Skewness float64
}

// Average estimates the mean from the values that are defined.
func Average(values []float64) Estimate {
	var m Moments
	var infinite float64
	for _, x := range values {
		if !math.IsNaN(x) {
			m.Add(x)
		}
		if math.IsInf(x, 0) {
			infinite += x
		}
	}
	if m.Count == 0 {
		m.Mean = math.NaN()
	} else if infinite != 0 {
		// The running moments would depend on where the infinite values come.
		m.Mean, m.Scatter = infinite, math.NaN()
	}
	sd := math.Sqrt(m.Variance())
	e := Estimate{Count: int(m.Count), Mean: m.Mean, SD: sd, MCSE: sd / math.Sqrt(m.Count)}
	for _, x := range values {
		if z := (x - m.Mean) / sd; !math.IsNaN(z) {
			e.Skewness += z * z * z / m.Count
		}
	}
	return e
}

// Difference estimates the mean of a - b from the positions where both are defined.
func Difference(a, b []float64) Estimate {
	differences := make([]float64, min(len(a), len(b)))
	for i := range differences {
		differences[i] = a[i] - b[i]
	}
	return Average(differences)
}

// Sorted holds values in rising order.
type Sorted []float64

// Sort returns a sorted copy of the values that are defined.
func Sort(values []float64) Sorted {
	runs := make([]radix.Run, 0, 2*len(values))
	for _, x := range values {
		if !math.IsNaN(x) {
			runs = append(runs, radix.Run{Value: x})
		}
	}
	new(radix.Sorter).Sort(runs, runs[len(values):cap(runs)])
	sorted := make(Sorted, len(runs))
	for i, r := range runs {
		sorted[i] = r.Value
	}
	return sorted
}

// Quantile interpolates linearly between order statistics, as NumPy, pandas
// and R do by default. Quantile(0) is the minimum and Quantile(1) the maximum.
func (s Sorted) Quantile(p float64) float64 {
	return Quantile(p, len(s), func(i int) float64 { return s[i] })
}

// Quantile is [Sorted.Quantile] of n values, which inOrder gives by their index.
func Quantile(p float64, n int, inOrder func(int) float64) float64 {
	if n == 0 {
		return math.NaN()
	}
	whole, fraction := math.Modf(float64(p * float64(n-1)))
	below := inOrder(int(whole))
	if fraction == 0 || math.IsInf(below, 0) {
		return below
	}
	return below + float64(fraction*(inOrder(int(whole)+1)-below))
}
