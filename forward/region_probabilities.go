package forward

import (
	"github.com/roadrunner/roadrunner/internal/kernel"
	"github.com/roadrunner/roadrunner/lanes"
)

const (
	// probabilityError bounds the standard error of a region's probability.
	probabilityError = 5e-4
	// A component gives leastRounds rounds of roundDraws draws, before their spread is trusted.
	leastRounds, roundDraws = 16, 256
)

// findProbabilities integrates each component over the regions, whose quadratic boundaries allow no
// closed form. The draws are a quadrature rule: they are the same for every seed. If each component k
// has n/wₖ ≥ p(1 - p)/e², where p is its share in any region, the standard errors are at most e.
func (m *mixture) findProbabilities() []float64 {
	d, random := m.normals.Dimension, lanes.Replicates{Count: roundDraws}.Streams("quadrature", 0)
	x, z, regions, first := lanes.NewMat(d, roundDraws), lanes.NewMat(d, roundDraws), lanes.NewVec(roundDraws, 0), lanes.NewVec(roundDraws, 0)
	probabilities := make([]float64, m.normals.Count)
	for k, weight := range m.Weights() {
		mean, normal := lanes.Repeat(m.normals.Mean(k).Flat(), roundDraws), lanes.Repeat(m.normals.Range(k, k+1).Flat(), roundDraws)
		counts, n, variance := make([]float64, m.normals.Count), 0.0, 0.0
		for n < leastRounds*roundDraws || n < weight*variance/(probabilityError*probabilityError) {
			random.Normals(z)
			kernel.Walk(x, mean, z, normal, first, 1)
			m.Classify(regions, x, z)
			for _, region := range regions {
				counts[int(region)]++
			}
			n, variance = n+roundDraws, 0
			for _, count := range counts {
				variance = max(variance, count*(n-count)/(n*n))
			}
		}
		for region, count := range counts {
			probabilities[region] += weight * count / n
		}
	}
	return probabilities
}
