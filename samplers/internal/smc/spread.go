package smc

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/roadrunner/roadrunner/internal/stats"
)

// Diverse returns the highest point and then up to count particles, each the farthest from all before it
// (Gonzalez 1985). So every cluster of particles gets one before any gets many. The log
// density counts as a coordinate, which sets a narrow mode apart from a wide one around it.
func (p *Population) Diverse(count int) []Particle {
	place := func(x Particle, i int) float64 {
		if i == p.Dimension {
			return x.LogTarget
		}
		return x.U[i]
	}
	spreads := make([]stats.Moments, p.Dimension+1)
	for i := range spreads {
		for _, x := range p.Particles {
			spreads[i].Add(place(x, i))
		}
	}
	chosen, nearest := []Particle{p.Highest}, slices.Repeat([]float64{math.Inf(1)}, len(p.Particles))
	for range count {
		for j, x := range p.Particles {
			distance := 0.0
			for i, spread := range spreads {
				if gap := place(x, i) - place(chosen[len(chosen)-1], i); spread.Scatter > 0 {
					distance += gap * gap / spread.Scatter
				}
			}
			nearest[j] = min(nearest[j], distance)
		}
		farthest := floats.MaxIdx(nearest)
		if nearest[farthest] == 0 {
			break
		}
		chosen = append(chosen, p.Particles[farthest])
	}
	return chosen
}
